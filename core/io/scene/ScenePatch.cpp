#include "core/io/scene/ScenePatch.h"

#include "core/base/Error.h"
#include "core/io/Json.h"
#include "core/io/Nesting.h"
#include "core/io/scene/SceneFile.h"

namespace keyarc {

QByteArray scenePatch(const Document& from, const Document& to)
{
    return QByteArray::fromStdString(Json::diff(Json::parse(writeScene(from)), Json::parse(writeScene(to))).dump());
}

Document patchedScene(const Document& document, const QByteArray& patch)
{
    requireShallow(patch);
    std::string text;
    try {
        text = Json::parse(writeScene(document)).patch(Json::parse(patch)).dump();
    } catch (const Json::exception& error) {
        throw Error(QString("The patch does not apply: %1").arg(error.what()));
    }
    Loaded loaded = readScene(QByteArray::fromStdString(text));
    if (!loaded.warnings.isEmpty()) {
        throw Error("The patched scene cannot be read whole: " + loaded.warnings.join("; "));
    }
    return std::move(loaded.document);
}

} // namespace keyarc
