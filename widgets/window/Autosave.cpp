#include "widgets/window/Autosave.h"

#include "core/base/Error.h"
#include "core/io/Files.h"
#include "widgets/editor/Jobs.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStandardPaths>
#include <QUuid>

namespace keyarc {
namespace {

// Milliseconds. A scene that is slow to write rests for longer, so that it takes at most a fifth of a core.
constexpr int restTime = 2000;
constexpr int pollTime = 100;
constexpr int restForEachPoll = 4 * pollTime;

QDir draftsFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/keyarc/drafts";
}

} // namespace

Draft::Draft()
    : Draft(draftsFolder().filePath(QUuid::createUuid().toString(QUuid::Id128)))
{
}

Draft::Draft(QString folder)
    : m_folder(std::move(folder))
    , m_lock(m_folder + ".lock")
{
    m_lock.setStaleLockTime(0); // Only the end of its process frees it.
}

std::vector<std::shared_ptr<Draft>> Draft::leftBehind()
{
    std::vector<std::shared_ptr<Draft>> drafts;
    for (const QFileInfo& folder : draftsFolder().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time)) {
        if (const auto draft = std::make_shared<Draft>(folder.filePath()); draft->m_lock.tryLock()) {
            QFileInfo::exists(draft->scenePath()) ? drafts.push_back(draft) : draft->discard();
        }
    }
    return drafts;
}

QString Draft::scenePath() const
{
    return m_folder + "/unsaved.keyarc";
}

QDateTime Draft::time() const
{
    return QFileInfo(scenePath()).lastModified();
}

Draft::Origin Draft::origin() const
{
    QFile file(m_folder + "/origin.json");
    const QJsonObject fields =
        QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray()).object();
    return {{fields["source"].toString(), fields["unread"].toVariant().toStringList(), fields["digest"].toString()},
            fields["clip"].toInt(),
            fields["frame"].toDouble()};
}

void Draft::write(const Document& document, const Origin& origin)
{
    if (!m_lock.isLocked() && !(draftsFolder().mkpath(".") && m_lock.tryLock())) {
        throw Error(draftsFolder().path() + ": cannot be written");
    }
    QDir(m_folder).mkpath(".");
    writeBytes(m_folder + "/origin.json",
               QJsonDocument(QJsonObject{{"source", origin.source.path},
                                         {"unread", QJsonArray::fromStringList(origin.source.unread)},
                                         {"digest", origin.source.digest},
                                         {"clip", origin.clip},
                                         {"frame", origin.frame}})
                   .toJson());
    saveFile(document, scenePath());
}

void Draft::discard()
{
    QDir(m_folder).removeRecursively();
    m_lock.unlock();
}

Autosave::Autosave(Editor& editor)
    : m_editor(editor)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &Autosave::step);
    connect(&editor.history(), &QUndoStack::indexChanged, this, &Autosave::changed);
    connect(&editor.history(), &QUndoStack::cleanChanged, this, &Autosave::changed);
}

Autosave::~Autosave()
{
    if (m_writing.valid()) {
        m_writing.wait();
    }
}

void Autosave::discard()
{
    m_timer.stop();
    m_stale = false;
    if (m_writing.valid()) {
        std::exchange(m_writing, {}).wait();
    }
    m_draft->discard();
}

void Autosave::adopt(std::shared_ptr<Draft> draft)
{
    discard();
    m_draft = std::move(draft);
}

void Autosave::changed()
{
    m_stale = true;
    if (m_editor.history().isClean()) {
        discard();
    } else if (!m_timer.isActive()) {
        m_timer.start(restTime / 2);
    }
}

void Autosave::step()
{
    if (!m_writing.valid() && std::exchange(m_stale, false)) {
        const EditorState& state = m_editor.inGesture() ? *m_editor.gestureStart() : m_editor.state();
        m_writing = startJob([draft = m_draft, document = state.document,
                              origin = Draft::Origin{m_source, state.clip, m_editor.frame()}](
                                 Progress&) { draft->write(document, origin); },
                             std::make_shared<Progress>());
        m_polls = 0;
    }
    if (!m_writing.valid()) {
        return;
    }
    if (m_writing.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        ++m_polls;
        m_timer.start(pollTime);
        return;
    }
    try {
        m_writing.get();
        m_failing = false;
    } catch (const std::exception& error) {
        m_stale = true;
        if (!std::exchange(m_failing, true)) {
            emit m_editor.warned("Autosave failed, so save your work: " + QString::fromUtf8(error.what()));
        }
    }
    m_timer.start(std::max(m_failing ? 10 * restTime : restTime, m_polls * restForEachPoll));
}

} // namespace keyarc
