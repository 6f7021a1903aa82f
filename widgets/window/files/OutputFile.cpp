#include "widgets/window/files/OutputFile.h"

#include <QDir>
#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>

namespace keyarc {

OutputFile::OutputFile(SceneFiles& files, QFormLayout& form, QStringList extensions, const QStringList& labels)
    : QObject(&form)
    , m_files(files)
    , m_extensions(std::move(extensions))
{
    m_format->addItems(labels);
    connect(m_format, &QComboBox::activated, this, [this](int index) { setExtension(m_extensions[index]); });
    connect(m_format, &QComboBox::currentIndexChanged, this, &OutputFile::formatChanged);
    form.addRow("Format", m_format);

    m_path->setObjectName("Output file");
    m_path->setAccessibleName(m_path->objectName());
    m_path->setToolTip("Where to write. Its extension chooses the format");
    connect(m_path, &QLineEdit::textChanged, this, [this](const QString& path) {
        if (const auto format = m_extensions.indexOf(QFileInfo(path.trimmed()).suffix().toLower()); format >= 0) {
            m_format->setCurrentIndex(static_cast<int>(format));
        }
    });
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    browse->setToolTip("Choose the folder and the name");
    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = m_files.askWhereToSave("Write To", extension()); !path.isEmpty()) {
            m_path->setText(m_agreed = path); // That dialog has asked about replacing it.
        }
    });
    form.addRow("File", rowOf({m_path, browse}));
}

void OutputFile::recall()
{
    if (const QString last = m_files.recalled(m_extensions.join(' ')).toString();
        m_path->text().isEmpty() && !last.isEmpty() && QFileInfo(last).dir().exists()) {
        m_path->setText(last);
    }
}

void OutputFile::setExtension(const QString& extension)
{
    const QString path = m_path->text().trimmed();
    const QString old = QFileInfo(path).suffix();
    const bool known = m_extensions.contains(old, Qt::CaseInsensitive);
    m_path->setText(path.isEmpty() || path == m_files.suggestedPath(old)
                        ? m_files.suggestedPath(extension)
                        : (known ? path.chopped(old.size() + 1) : path) + '.' + extension);
}

QString OutputFile::path()
{
    setExtension(extension());
    return m_path->text();
}

bool OutputFile::mayReplace(const QString& file)
{
    return mayReplaceAll(m_path->text() == m_agreed ? QStringList() : QStringList(file));
}

bool OutputFile::mayReplaceAll(QStringList files)
{
    const bool agreed = m_path->text() == m_agreed;
    files.removeIf([&](const QString& file) {
        return !QFileInfo::exists(file) || (agreed && QFileInfo(file) == QFileInfo(m_agreed));
    });
    if (!files.isEmpty()) {
        const QString name = QFileInfo(files.front()).fileName();
        QMessageBox box(QMessageBox::Question, "Keyarc",
                        files.size() == 1
                            ? name + " exists. Replace it?"
                            : QString("%1 and %2 more exist. Replace them?").arg(name).arg(files.size() - 1),
                        QMessageBox::Yes | QMessageBox::No, m_path->window());
        box.setTextFormat(Qt::PlainText);
        box.setDefaultButton(QMessageBox::No);
        if (box.exec() != QMessageBox::Yes) {
            return false;
        }
    }
    m_agreed = m_path->text();
    m_files.remember(m_extensions.join(' '), QFileInfo(m_agreed).absoluteFilePath());
    return true;
}

} // namespace keyarc
