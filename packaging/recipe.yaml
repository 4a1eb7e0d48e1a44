# A recipe for rattler-build, in conda-forge's form. A feedstock writes out a release's version, URL and checksum.
# scripts/package names a finished portable build in CHARCL_BUILD, which is then only installed.
context:
  version: ${{ env.get("CHARCL_VERSION") }}
  finished: ${{ env.get("CHARCL_BUILD", default="") }}

package:
  name: charcl
  version: ${{ version }}

source:
  - if: finished
    then:
      path: ..
      filter: [LICENSE, NOTICES.md]
    else:
      path: ..

build:
  number: 0
  skip: not linux
  script:
    - if: finished
      then: cmake --install "${{ finished }}" --strip --prefix "$PREFIX"
      else:
        - cmake -B build -G Ninja $CMAKE_ARGS -DBUILD_TESTING=OFF -DLLVM_CONFIG="$PREFIX/bin/llvm-config"
        - ninja -C build -j "$CPU_COUNT"
        - cmake --install build --strip --prefix "$PREFIX"
  dynamic_linking:
    binary_relocation: ${{ not finished }}

requirements:
  build:
    - if: not finished
      then:
        - ${{ compiler("c") }}
        - ${{ compiler("cxx") }}
        - ${{ stdlib("c") }}
        - cmake
        - lld
        - ninja
        - python
  host:
    - if: not finished
      then:
        - clangdev 22.*
        - llvmdev 22.*
        - libhwloc
        - libpng
        - ocl-icd
        - opencl-headers
        - sleef
        - spirv-headers
        - xxhash
        - zlib
        - zstd
  run:
    - __glibc >=2.28
    - ocl-icd
  ignore_run_exports:
    from_package: [clangdev, llvmdev, libpng]

tests:
  - script:
      - charcl-cc --doctor

about:
  summary: An OpenCL driver for CPUs
  license: MIT AND Apache-2.0 WITH LLVM-exception
  license_file:
    - LICENSE
    - NOTICES.md
