target_sources(SVEFold PRIVATE
  Sanitize.cpp
  Scramble.cpp
  UnspecifiedReads.cpp
)
