#pragma once

#include "widgets/controls/Controls.h"
#include "widgets/window/files/SceneFiles.h"

#include <QFormLayout>

namespace keyarc {

/// A dialog's rows for a format and a file's name, each of which follows the other.
class OutputFile : public QObject {
    Q_OBJECT
public:
    /// There is a label for each extension.
    OutputFile(SceneFiles& files, QFormLayout& form, QStringList extensions, const QStringList& labels);

    [[nodiscard]] QString extension() const { return m_extensions[m_format->currentIndex()]; }
    [[nodiscard]] QLineEdit& field() const { return *m_path; }
    /// An empty name becomes the one that this scene was last written to, if it was.
    void recall();
    /// An empty name becomes the scene's.
    void setExtension(const QString& extension);
    /// What was typed, once it ends in the format's extension.
    QString path();
    /// Asks, unless `file` does not exist or the user has agreed to this path before. If it may, the name is
    /// remembered.
    [[nodiscard]] bool mayReplace(const QString& file);
    void forgetAgreement() { m_agreed.clear(); }

signals:
    void formatChanged();

private:
    SceneFiles& m_files;
    QStringList m_extensions;
    Choice* m_format = new Choice("Format");
    QLineEdit* m_path = new QLineEdit;
    QString m_agreed;
};

} // namespace keyarc
