add_library(SVEFoldPlugin MODULE ChangeLimit.cpp Plugin.cpp ThinBackEnd.cpp)
svefold_configure(SVEFoldPlugin)
target_link_libraries(SVEFoldPlugin PRIVATE SVEFold)
# Calls within the plugin then need no symbol lookup.
target_link_options(SVEFoldPlugin PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(SVEFoldPlugin PROPERTIES PREFIX "" OUTPUT_NAME SVEFold)
