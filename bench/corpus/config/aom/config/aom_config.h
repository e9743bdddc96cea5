// What libaom's build would generate.
#pragma once
#define AOM_ARCH_AARCH64 1
#define CONFIG_AV1_HIGHBITDEPTH 1
