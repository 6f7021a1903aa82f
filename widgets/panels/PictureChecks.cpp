#include "widgets/panels/PictureChecks.h"

#include "core/base/Error.h"
#include "widgets/render/Images.h"

#include <set>

namespace keyarc {
namespace {

constexpr QSize thumbnailPixels(144, 144);

PictureCheck checkPicture(const Image& picture)
{
    if (picture.bytes.isEmpty() && !picture.link.isEmpty()) {
        return {.fault = "It links to " + picture.link + ", which is missing"};
    }
    try {
        const QImage decoded = decodeImage(packed(picture));
        return {decoded.scaled(thumbnailPixels, Qt::KeepAspectRatio, Qt::SmoothTransformation), decoded.size()};
    } catch (const Error& error) {
        const QString prefix = picture.name + ": ";
        const QString cause = error.message().mid(error.message().startsWith(prefix) ? prefix.size() : 0);
        return {.fault = cause.left(1).toUpper() + cause.mid(1)};
    } catch (const std::bad_alloc&) {
        return {.fault = "There is not enough memory for it"};
    }
}

std::vector<SharedImage> drawnPictures(const Document& document)
{
    std::vector<SharedImage> pictures;
    std::set<const Image*> seen;
    const auto add = [&](const SharedImage& picture) {
        if (picture && seen.insert(picture.get()).second) {
            pictures.push_back(picture);
        }
    };
    for (const Shared<Material>& material : document.materials) {
        std::ranges::for_each(material->maps, add, &TextureMap::image);
    }
    std::ranges::for_each(document.nodes, [&](const Shared<Node>& node) { add(node->image); });
    return pictures;
}

} // namespace

PictureChecks::PictureChecks(SceneEditor& editor, QObject* parent)
    : QObject(parent)
{
    m_pool.setMaxThreadCount(1);
    connect(&editor, &SceneEditor::documentChanged, this, [this, &editor] { follow(editor.document()); });
}

PictureChecks::~PictureChecks()
{
    m_pool.clear();
    m_pool.waitForDone();
}

const PictureCheck* PictureChecks::find(const SharedImage& picture) const
{
    const auto entry = m_checks.find(picture);
    if (entry == m_checks.end()) {
        return nullptr;
    }
    const std::optional<PictureCheck>& check = entry->second;
    return check ? &*check : nullptr;
}

bool PictureChecks::isDone() const
{
    return std::ranges::all_of(m_pictures, [this](const SharedImage& picture) { return find(picture) != nullptr; });
}

void PictureChecks::follow(const Document& document)
{
    std::vector<SharedImage> pictures = drawnPictures(document);
    if (pictures == m_pictures) {
        return;
    }
    m_pictures = std::move(pictures);
    std::erase_if(m_checks, [](const auto& entry) { return entry.first.expired(); });
    for (const std::weak_ptr<const Image> weak : m_pictures) {
        if (!m_checks.try_emplace(weak).second) {
            continue;
        }
        m_pool.start([this, weak] {
            if (const SharedImage picture = weak.lock()) {
                const auto keep = [this, weak, check = checkPicture(*picture)] {
                    m_checks[weak] = check;
                    report();
                };
                QMetaObject::invokeMethod(this, keep, Qt::QueuedConnection);
            }
        });
    }
    report();
}

void PictureChecks::report()
{
    m_unshown.clear();
    std::ranges::copy_if(m_pictures, std::back_inserter(m_unshown), [this](const SharedImage& picture) {
        const PictureCheck* check = find(picture);
        return check && !check->fault.isEmpty();
    });
    emit changed();
}

} // namespace keyarc
