"""Lilliput for Spack. Copy this folder into a repository as `lilliput`, then in the checkout run
`spack dev-build lilliput@0.1.0`, with `+cuda cuda_arch=90` for an H100."""

from spack.package import conflicts, depends_on, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage


class Lilliput(CMakePackage, CudaPackage):  # type: ignore[misc]
    """Seismic reverse time migration and Amber-compatible molecular dynamics."""

    has_code = False
    version("0.1.0")

    for tool in ("c", "cxx", "cmake@3.24:", "pkgconfig", "cli11", "random123"):
        depends_on(tool, type="build")
    for library in ("openmpi", "hdf5", "netcdf-c", "libpng", "zlib-api", "fmt", "tomlplusplus"):
        depends_on(library)
    depends_on("fftw precision=float,double")
    depends_on("catch2@2.13", type="test")
    depends_on("kokkos@3.4.01: +openmp ~cuda", when="~cuda")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos@4.1: +openmp +cuda +wrapper cuda_arch={arch}", when=f"cuda_arch={arch}")
    conflicts("cuda_arch=none", when="+cuda")

    def cmake_args(self) -> list[str]:
        return [
            self.define("LILLIPUT_BACK_END", "CUDA" if self.spec.satisfies("+cuda") else "OpenMP"),
            self.define("BUILD_TESTING", self.run_tests),
        ]
