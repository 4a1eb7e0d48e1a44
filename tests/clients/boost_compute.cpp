// Boost.Compute, a client that writes its own kernels and assumes much from a device's version number.
#include <algorithm>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/container/vector.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/svm.hpp>
#include <boost/compute/user_event.hpp>
#include <boost/core/lightweight_test.hpp>
#include <future>
#include <numeric>

namespace compute = boost::compute;

// Each test gets a fresh one.
struct client {
    compute::context context{ compute::system::default_device() };
    compute::command_queue queue{ context, context.get_device() };
    std::vector<int> host = scattered(10007);
    compute::vector<int> device{ host.begin(), host.end(), queue };

    static std::vector<int> scattered(int count)
    {
        std::vector<int> values(count);
        for (int i = 0; i < count; i++)
            values[i] = i * 7919 % 2003 - 1000;
        return values;
    }

    void expect_device_equals_host()
    {
        std::vector<int> got(host.size());
        compute::copy(device.begin(), device.end(), got.begin(), queue);
        BOOST_TEST(got == host);
    }

    void transforms_scans_and_reduces()
    {
        compute::transform(device.begin(), device.end(), device.begin(), compute::lambda::_1 % 5 + 1, queue);
        compute::inclusive_scan(device.begin(), device.end(), device.begin(), queue);
        std::transform_inclusive_scan(host.begin(), host.end(), host.begin(), std::plus<>(),
                                      [](int x) { return x % 5 + 1; });
        expect_device_equals_host();

        int sum = 0;
        compute::reduce(device.begin(), device.end(), &sum, queue);
        BOOST_TEST(sum == std::accumulate(host.begin(), host.end(), 0));
    }

    void sorts()
    {
        compute::sort(device.begin(), device.end(), queue);
        std::sort(host.begin(), host.end());
        expect_device_equals_host();
    }

    void sorts_as_it_would_on_a_gpu()
    {
        compute::detail::radix_sort(device.begin(), device.end(), queue);
        std::sort(host.begin(), host.end());
        expect_device_equals_host();
    }

    void user_event_gates_a_fill_whose_callback_runs()
    {
        compute::user_event gate(context);
        std::promise<void> called;
        int pattern = 42;
        compute::event fill = queue.enqueue_fill_buffer(device.get_buffer(), &pattern, sizeof pattern, 0, 400, gate);
        fill.set_callback([&] { called.set_value(); });
        queue.flush();
        BOOST_TEST(fill.status() != CL_COMPLETE);
        gate.set_status(CL_COMPLETE);
        called.get_future().wait();
        std::fill_n(host.begin(), 100, pattern);
        expect_device_equals_host();
    }

    void kernel_reloaded_from_its_binary_works_on_shared_memory()
    {
        const char source[] = "kernel void k(global int *x) { x[get_global_id(0)] *= 3; }";
        auto binary = compute::program::build_with_source(source, context, "-cl-std=CL2.0").binary();
        auto program = compute::program::create_with_binary(binary, context);
        program.build();

        auto shared = compute::svm_alloc<int>(context, host.size());
        std::vector<int> got(host.size());
        compute::kernel kernel(program, "k");
        kernel.set_arg(0, shared);
        compute::copy(host.begin(), host.end(), shared, queue);
        queue.enqueue_1d_range_kernel(kernel, 0, host.size(), 0);
        queue.enqueue_svm_memcpy(got.data(), shared.get(), got.size() * sizeof(int));
        compute::svm_free(context, shared);
        std::for_each(host.begin(), host.end(), [](int &x) { x *= 3; });
        BOOST_TEST(got == host);
    }
};

int main() // NOLINT(bugprone-exception-escape): an exception fails the test
{
    client().transforms_scans_and_reduces();
    client().sorts();
    client().sorts_as_it_would_on_a_gpu();
    client().user_event_gates_a_fill_whose_callback_runs();
    client().kernel_reloaded_from_its_binary_works_on_shared_memory();
    return boost::report_errors();
}
