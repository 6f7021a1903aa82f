// tinygltf, compiled here over RapidJSON: the packaged library, over nlohmann's, takes three times as long on a large
// scene. Clang, which lints and fuzzes, rejects a template in RapidJSON 1.1.
#ifdef __clang__
#include <nlohmann/json.hpp>
#define TINYGLTF_NO_INCLUDE_JSON
#else
#define RAPIDJSON_NAMESPACE keyarc_rapidjson // Assimp has a copy of its own.
#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

namespace rapidjson = keyarc_rapidjson;

#define TINYGLTF_NO_INCLUDE_RAPIDJSON
#define TINYGLTF_USE_RAPIDJSON
#define TINYGLTF_USE_RAPIDJSON_CRTALLOCATOR // The other allocator allows one document at a time.
#endif

#define TINYGLTF_IMPLEMENTATION
#include "core/io/TinyGltf.h"
