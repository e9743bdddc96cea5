// The drivers fill in only what the user left open.

// RUN: svefold-cc -### %s 2>&1 | FileCheck %s --check-prefix=DEFAULT
// DEFAULT: "-triple" "aarch64-unknown-linux-gnu" {{.*}} "+sve2" {{.*}} "-fpass-plugin={{.*}}SVEFold.so"
// DEFAULT-NEXT: ld.lld" {{.*}} "--load-pass-plugin={{.*}}SVEFold.so"

// RUN: svefold-c++ -### -xc++ %s 2>&1 | FileCheck %s --check-prefix=CXX
// CXX: "-lstdc++"

// RUN: svefold-cc -dM -E -march=armv8.2-a+sve %s | FileCheck %s --check-prefix=SVE1 --implicit-check-not=FEATURE_SVE2
// RUN: svefold-cc -dM -E -mcpu=neoverse-v1 %s | FileCheck %s --check-prefix=SVE1 --implicit-check-not=FEATURE_SVE2
// RUN: echo -mcpu=a64fx > %t.rsp
// RUN: svefold-cc -dM -E @%t.rsp %s | FileCheck %s --check-prefix=SVE1 --implicit-check-not=FEATURE_SVE2
// SVE1: __ARM_FEATURE_SVE 1

// RUN: svefold-cc -Werror -O2 --target=x86_64-linux-gnu -S %s -o - | FileCheck %s --check-prefix=X86
// RUN: svefold-cc -Werror -O2 -target x86_64-linux-gnu -S %s -o - | FileCheck %s --check-prefix=X86
// X86: xorl %eax, %eax

// Only lld can load the plugin.
// RUN: svefold-cc -fuse-ld=bfd -O2 -mllvm -svefold-lower=none %s -o %t && %emulate %t
// RUN: svefold-cc --ld-path=aarch64-linux-gnu-ld -O2 %s -o %t && %emulate %t

// With SVEFold::Flags as well, the passes still run once.
// RUN: svefold-cc -### -fpass-plugin=%plugin -Xlinker --load-pass-plugin=%plugin %s 2>&1 \
// RUN:   | grep -o 'pass-plugin=' | count 2

int main(void) { return 0; }
