#include "spirv/features.hpp"

#include <algorithm>

namespace tenon::spirv {
namespace {

constexpr std::pair<spv::Capability, std::string_view> needs[] = {
    {spv::CapabilityFloat16, "shaderFloat16"},
    {spv::CapabilityFloat64, "shaderFloat64"},
    {spv::CapabilityInt8, "shaderInt8"},
    {spv::CapabilityInt16, "shaderInt16"},
    {spv::CapabilityInt64, "shaderInt64"},
    {spv::CapabilityInt64Atomics, "shaderBufferInt64Atomics"},
    {spv::CapabilityClipDistance, "shaderClipDistance"},
    {spv::CapabilityCullDistance, "shaderCullDistance"},
    {spv::CapabilityImageCubeArray, "imageCubeArray"},
    {spv::CapabilitySampledCubeArray, "imageCubeArray"},
    {spv::CapabilitySampleRateShading, "sampleRateShading"},
    {spv::CapabilityImageGatherExtended, "shaderImageGatherExtended"},
    {spv::CapabilitySparseResidency, "shaderResourceResidency"},
    {spv::CapabilityMinLod, "shaderResourceMinLod"},
    {spv::CapabilityStorageImageReadWithoutFormat, "shaderStorageImageReadWithoutFormat"},
    {spv::CapabilityStorageImageWriteWithoutFormat, "shaderStorageImageWriteWithoutFormat"},
    {spv::CapabilityGroupNonUniform, "subgroupBasic"},
    {spv::CapabilityGroupNonUniformVote, "subgroupVote"},
    {spv::CapabilityGroupNonUniformArithmetic, "subgroupArithmetic"},
    {spv::CapabilityGroupNonUniformBallot, "subgroupBallot"},
    {spv::CapabilityGroupNonUniformShuffle, "subgroupShuffle"},
    {spv::CapabilityGroupNonUniformShuffleRelative, "subgroupShuffleRelative"},
    {spv::CapabilityGroupNonUniformClustered, "subgroupClustered"},
    {spv::CapabilityGroupNonUniformQuad, "subgroupQuad"},
    {spv::CapabilityDrawParameters, "shaderDrawParameters"},
    {spv::CapabilityMultiView, "multiview"},
    {spv::CapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {spv::CapabilityStoragePushConstant16, "storagePushConstant16"},
    {spv::CapabilityStorageInputOutput16, "storageInputOutput16"},
    {spv::CapabilityStorageBuffer8BitAccess, "storageBuffer8BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
    {spv::CapabilityStoragePushConstant8, "storagePushConstant8"},
    {spv::CapabilityVariablePointersStorageBuffer, "variablePointersStorageBuffer"},
    {spv::CapabilityVariablePointers, "variablePointers"},
    {spv::CapabilitySampledImageArrayNonUniformIndexing, "shaderSampledImageArrayNonUniformIndexing"},
    {spv::CapabilityStorageBufferArrayNonUniformIndexing, "shaderStorageBufferArrayNonUniformIndexing"},
    {spv::CapabilityStorageImageArrayNonUniformIndexing, "shaderStorageImageArrayNonUniformIndexing"},
    {spv::CapabilityPhysicalStorageBufferAddresses, "bufferDeviceAddress"},
    {spv::CapabilityVulkanMemoryModel, "vulkanMemoryModel"},
    {spv::CapabilityDemoteToHelperInvocation, "shaderDemoteToHelperInvocation"},
    {spv::CapabilityRayQueryKHR, "rayQuery"},
};

}  // namespace

std::vector<std::string> features_for(std::span<const Word> capabilities) {
  std::vector<std::string> features;
  for (const auto& [capability, feature] : needs) {
    const bool is_new = features.empty() || features.back() != feature;
    if (is_new && std::ranges::contains(capabilities, static_cast<Word>(capability))) features.emplace_back(feature);
  }
  return features;
}

}  // namespace tenon::spirv
