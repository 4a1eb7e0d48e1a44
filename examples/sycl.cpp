/* Estimates pi with SYCL, by summing 4 / (1 + x^2) over [0, 1].
 *
 *     icpx -fsycl sycl.cpp -o pi
 *     SYCL_DEVICE_ALLOWLIST=BackendName:opencl ./pi */
#include <sycl/sycl.hpp>

#include <cstdio>

int main()
{
    constexpr size_t steps = 1 << 26;
    sycl::queue queue(sycl::cpu_selector_v);
    double *sum = sycl::malloc_shared<double>(1, queue);
    *sum = 0;

    auto add_step = [](sycl::id<1> step, auto &total) {
        double x = (step[0] + 0.5) / steps;
        total += 4 / (1 + x * x) / steps;
    };
    queue.parallel_for(sycl::range(steps), sycl::reduction(sum, sycl::plus<>()), add_step).wait_and_throw();

    std::printf("%.9f, on %s\n", *sum,
                queue.get_device().get_platform().get_info<sycl::info::platform::name>().c_str());
    sycl::free(sum, queue);
}
