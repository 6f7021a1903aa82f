#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/window/files/Source.h"

#include <QDateTime>
#include <QLockFile>
#include <QTimer>
#include <future>

namespace keyarc {

/// A folder that holds one window's unsaved work. Its lock tells a living window's from one that was left behind.
class RecoveryCopy {
public:
    struct Origin {
        Source source;
        int clip = 0;
        double frame = 0;
    };

    /// A new one, of which nothing is on the disk yet.
    RecoveryCopy();
    explicit RecoveryCopy(QString folder);
    /// Those that no living window holds, the newest first. Each is held until it is dropped.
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

/// Keeps a draft of the editor's work for as long as it is unsaved. It is written on another thread.
class Autosave : public QObject {
    Q_OBJECT
public:
    explicit Autosave(SceneEditor& editor);
    /// The draft stays, since a failure may be what ends the window.
    ~Autosave() override;

    void setSource(const Source& source) { m_source = source; }
    /// For work that the user has given up.
    void discard();
    /// Goes on with a draft whose work is now the editor's, so that there is no moment without one.
    void adopt(std::shared_ptr<RecoveryCopy> recoveryCopy);

private:
    void changed();
    void step();

    SceneEditor& m_editor;
    Source m_source;
    std::shared_ptr<RecoveryCopy> m_copy = std::make_shared<RecoveryCopy>();
    std::future<void> m_writing;
    QTimer m_timer;
    int m_polls = 0; ///< For which the last write has run.
    bool m_stale = false;
    bool m_failing = false;
};

} // namespace keyarc
