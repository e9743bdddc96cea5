target_sources(SVEFold PRIVATE
  Lower.cpp
  Shield.cpp
)
