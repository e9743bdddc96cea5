target_sources(SVEFold PRIVATE
  Guards.cpp
  Hooks.cpp
  Pipeline.cpp
)
