target_sources(SVEFold PRIVATE
  Hooks.cpp
  Pipeline.cpp
  Skip.cpp
)
