# A toolchain for arm64 Linux: Debian's cross compiler, with QEMU for the tests.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)

# GCC would note each argument that an old version of it passed differently.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
