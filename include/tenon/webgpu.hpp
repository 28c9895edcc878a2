#pragma once

#include <tenon/tenon.hpp>
#include <tenon/webgpu/descriptors.hpp>
#include <tenon/webgpu/device.hpp>
