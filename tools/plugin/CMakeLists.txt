add_library(SVEFoldPlugin MODULE Plugin.cpp)
svefold_configure(SVEFoldPlugin)
target_link_libraries(SVEFoldPlugin PRIVATE SVEFold)
set_target_properties(SVEFoldPlugin PROPERTIES PREFIX "" OUTPUT_NAME SVEFold)
