#pragma once

// Images stay as their files until they are drawn.
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
// NamedFiles reads those that are files of their own.
#define TINYGLTF_NO_EXTERNAL_IMAGE
#include <tiny_gltf.h>
