target_sources(svefold PRIVATE Find.cpp Generalise.cpp Harvest.cpp Search.cpp)
