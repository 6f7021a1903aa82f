// tinygltf, compiled here over RapidJSON: the packaged library, over nlohmann's, takes three times as long on a large
// scene.
#define RAPIDJSON_NAMESPACE keyarc_rapidjson // Assimp has a copy of its own.
#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

namespace rapidjson = keyarc_rapidjson; // NOLINT(misc-unused-alias-decls)

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_RAPIDJSON
#define TINYGLTF_USE_RAPIDJSON
#define TINYGLTF_USE_RAPIDJSON_CRTALLOCATOR // The other allocator allows one document at a time.
#include "core/io/TinyGltf.h"
