#pragma once

#include <tenon/gles/attributes.hpp>
#include <tenon/gles/device.hpp>
#include <tenon/tenon.hpp>
