target_sources(SVEFold PRIVATE
  BackEndFaults.cpp
  Guards.cpp
  Shield.cpp
)
