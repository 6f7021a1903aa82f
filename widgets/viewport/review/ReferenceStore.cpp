#include "widgets/viewport/review/ReferenceStore.h"

#include <QGuiApplication>

namespace keyarc {

ReferenceStore::ReferenceStore(SceneEditor& editor)
    : m_editor(editor)
    , m_reels([this] {
        if (!m_newsWaiting.exchange(true)) {
            QMetaObject::invokeMethod(this, &ReferenceStore::takeNews, Qt::QueuedConnection);
        }
    })
{
    connect(&editor, &SceneEditor::documentChanged, this, &ReferenceStore::followClip);
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_told.clear();
        refresh();
        QMetaObject::invokeMethod(this, &ReferenceStore::takeNews, Qt::QueuedConnection);
    });
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this,
            [this](Qt::ApplicationState state) { state == Qt::ApplicationActive ? refresh() : void(); });
}

ReferencePicture ReferenceStore::pictureOf(const NodePose& reference, QSize room)
{
    return m_reels.pictureOf(m_editor.pose(), reference, m_editor.clip(), room);
}

std::shared_ptr<const Footage> ReferenceStore::footageOf(const Node& reference)
{
    return m_reels.of(reference).footage();
}

QString ReferenceStore::failureOf(const Node& reference)
{
    return m_reels.of(reference).failure();
}

void ReferenceStore::refresh()
{
    m_reels.closeIf([this](const Reels::Key& key, const Reel& reel) {
        const bool outdated = reel.isOutdated();
        outdated ? void(m_told.erase(key)) : void();
        return outdated;
    });
    followClip();
}

void ReferenceStore::followClip()
{
    m_open.clear();
    for (const NodeId id : referencesOf(m_editor.document(), m_editor.clip())) {
        (void)m_reels.of(*m_open.emplace(id, m_editor.document().node(id).footage).first);
    }
    m_reels.closeIf([this](const Reels::Key& key, const Reel&) { return !m_open.contains(key); });
    std::erase_if(m_told, [this](const Reels::Key& key) { return !m_open.contains(key); });
}

void ReferenceStore::takeNews()
{
    m_newsWaiting = false;
    for (const Reels::Key& key : std::set(m_open)) {
        const auto footage = m_reels.of(key).footage();
        const QString failure = m_reels.of(key).failure();
        if ((!footage && failure.isEmpty()) || !m_told.insert(key).second) {
            continue;
        }
        if (!failure.isEmpty()) {
            emit m_editor.warned("A reference cannot be shown. " + failure
                                 + ". Choose View ▸ Reference ▸ Find Footage");
        } else if (!footage->times.damage.isEmpty()) {
            emit m_editor.warned(footage->times.damage);
        }
        emit opened();
    }
    emit improved();
}

} // namespace keyarc
