#pragma once

#include "widgets/controls/Controls.h"
#include "widgets/window/files/SceneFiles.h"

#include <QFormLayout>

namespace keyarc {

/// A dialog's rows for an output format and a file name, which keeps the format and the name's extension in step.
class OutputFile : public QObject {
    Q_OBJECT
public:
    /// There is a label for each extension.
    OutputFile(SceneFiles& files, QFormLayout& form, QStringList extensions, const QStringList& labels);

    [[nodiscard]] QString extension() const { return m_extensions[m_format->currentIndex()]; }
    [[nodiscard]] QLineEdit& field() const { return *m_path; }
    /// If the name is empty, fills in the path that this scene was last written to, if any.
    void recall();
    /// Sets the format. An empty name is filled in from the scene's name.
    void setExtension(const QString& extension);
    /// The typed path, made to end in the format's extension.
    QString path();
    /// Asks before overwriting, unless `file` does not exist or the user has already agreed to this path. On success,
    /// the name is remembered.
    [[nodiscard]] bool mayReplace(const QString& file);
    /// The same for files that the path names through a pattern, to which agreeing to the path does not extend.
    [[nodiscard]] bool mayReplaceAll(QStringList files);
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
