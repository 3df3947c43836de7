lambent_layer(write USES render)
include(pages/pages.cmake)
