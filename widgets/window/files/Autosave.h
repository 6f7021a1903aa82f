#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/window/files/Source.h"

#include <QDateTime>
#include <QLockFile>
#include <QTimer>
#include <future>

namespace keyarc {

/// A folder that holds one window's unsaved work, with a lock file. A lock whose process has ended marks work to offer
/// for recovery, so windows need not know about each other.
class RecoveryCopy {
public:
    struct Origin {
        Source source;
        int clip = 0;
        double frame = 0;
    };

    /// A new recovery copy, with nothing on disk yet.
    RecoveryCopy();
    explicit RecoveryCopy(QString folder);
    /// The recovery copies that no running window has locked, newest first. Each stays locked until it is destroyed.
    [[nodiscard]] static std::vector<std::shared_ptr<RecoveryCopy>> leftBehind();

    [[nodiscard]] QString scenePath() const;
    [[nodiscard]] QDateTime time() const;
    [[nodiscard]] Origin origin() const;
    /// Throws Error.
    void write(const Document& document, const Origin& origin);
    void discard();

private:
    QString m_folder;
    QLockFile m_lock;
};

/// Keeps a recovery copy of the editor's work for as long as it is unsaved. The copy is written on another thread.
class Autosave : public QObject {
    Q_OBJECT
public:
    explicit Autosave(SceneEditor& editor);
    /// Leaves the recovery copy on disk, since the window may be closing because of a failure.
    ~Autosave() override;

    void setSource(const Source& source) { m_source = source; }
    /// Deletes the recovery copy, for work that the user has abandoned.
    void discard();
    /// Takes over the recovery copy that the editor's work was just loaded from, so that the work is never without one.
    void adopt(std::shared_ptr<RecoveryCopy> recoveryCopy);

private:
    void changed();
    void step();

    SceneEditor& m_editor;
    Source m_source;
    std::shared_ptr<RecoveryCopy> m_copy = std::make_shared<RecoveryCopy>();
    std::future<void> m_writing;
    QTimer m_timer;
    int m_polls = 0; ///< How many polls the last write has lasted.
    bool m_stale = false;
    bool m_failing = false;
};

} // namespace keyarc
