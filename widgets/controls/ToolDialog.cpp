#include "widgets/controls/ToolDialog.h"

#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/render/Picture.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QSettings>
#include <QSlider>
#include <QTimer>
#include <future>

namespace keyarc {
namespace {

/// Why the editor refused what `action` asked of it, if it did. It checks every result, whatever the tool made of it.
std::optional<QString> refusalDuring(const Editor& editor, const std::function<void()>& action)
{
    std::optional<QString> refusal;
    const QObject listener;
    QObject::connect(&editor, &Editor::warned, &listener, [&refusal](const QString& cause) { refusal = cause; });
    action();
    return refusal;
}

class ToolDialog : public QDialog {
public:
    ToolDialog(QWidget& window, Editor& editor, const LiveTool& tool)
        : QDialog(&window)
        , m_editor(editor)
        , m_tool(tool)
        , m_start(editor.state())
        , m_context(editor.context())
        , m_report(new QLabel)
        , m_buttons(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel))
    {
        setWindowTitle(tool.title);
        auto* form = new QFormLayout(this);
        auto* help = new QLabel(tool.help);
        help->setProperty("role", "help");
        form->addRow(help);
        const QVariantList last = tool.remembers ? QSettings().value(settingsKey()).toList() : QVariantList();
        for (ToolField field : tool.fields) {
            field.value = last.value(std::ssize(m_values), field.value).toDouble();
            addField(*form, field);
        }
        m_report->setObjectName("Report");
        m_report->setMinimumHeight(3 * fontMetrics().lineSpacing());
        m_report->setAlignment(Qt::AlignVCenter);
        for (QLabel* label : {help, m_report}) {
            label->setTextFormat(Qt::PlainText);
            label->setWordWrap(true);
        }
        form->addRow(m_report);
        form->addRow("Preview frame", makeScrubber());
        form->addRow(m_buttons);
        connect(m_buttons, &QDialogButtonBox::accepted, this, &ToolDialog::accept);
        connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(&m_poll, &QTimer::timeout, this, &ToolDialog::collect);

        const int wide = std::max(340, minimumSizeHint().width());
        resize(wide, heightForWidth(wide));
    }

    ~ToolDialog() override { m_progress->cancel(); }

    std::optional<ToolValues> run()
    {
        m_editor.beginGesture();
        compute();
        const int answer = execAside(*this);
        m_editor.setFrame(m_context.frame);
        if (answer != Accepted) {
            m_editor.cancelGesture();
            return {};
        }
        if (refusalDuring(m_editor, [this] { m_editor.commitGesture(m_tool.title); })) {
            return {};
        }
        emit m_editor.announced(m_report->text().replace('\n', ' '));
        if (m_tool.remembers) {
            QSettings().setValue(settingsKey(), QVariantList(m_values.begin(), m_values.end()));
        }
        return m_values;
    }

    void accept() override
    {
        m_accepting = m_work.valid();
        if (!m_accepting && m_buttons->button(QDialogButtonBox::Ok)->isEnabled()) {
            QDialog::accept();
        }
    }

private:
    [[nodiscard]] QString settingsKey() const { return "tools/" + m_tool.title; }

    /// The window takes no clicks meanwhile, and a result must be judged in motion.
    QLayout* makeScrubber()
    {
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setAccessibleName("Playhead");
        slider->setToolTip("Scrub through the clip to judge the result");
        slider->setRange(static_cast<int>(m_editor.clip().start), static_cast<int>(m_editor.clip().end));
        slider->setValue(static_cast<int>(m_editor.frame()));
        connect(slider, &QSlider::valueChanged, &m_editor, &Editor::setFrame);
        auto* frame = new QLabel(QString::number(slider->value()));
        frame->setMinimumWidth(fontMetrics().horizontalAdvance(QString::number(slider->maximum())) + 4);
        connect(slider, &QSlider::valueChanged, frame, qOverload<int>(&QLabel::setNum));
        auto* row = new QHBoxLayout;
        row->addWidget(slider);
        row->addWidget(frame);
        return row;
    }

    void addField(QFormLayout& form, const ToolField& field)
    {
        const auto addValue = [this](double first) {
            m_values.push_back(first);
            return [this, index = m_values.size() - 1](double value) {
                std::exchange(m_values[index], value) != value ? compute() : void();
            };
        };
        if (field.isSwitch) {
            auto* box = new QCheckBox(field.label);
            box->setObjectName(field.label);
            box->setToolTip(m_tool.help);
            box->setChecked(field.value != 0);
            connect(box, &QCheckBox::toggled, this, addValue(field.value));
            form.addRow(QString(), box);
        } else if (!field.choices.isEmpty()) {
            auto* choice = new Choice(field.label);
            const int first = std::clamp<int>(static_cast<int>(field.value), 0, field.choices.size() - 1);
            choice->setItems(field.choices, first);
            connect(choice, &QComboBox::activated, this, addValue(first));
            form.addRow(field.label, choice);
        } else {
            auto* row = new QHBoxLayout;
            for (int axis = 0; axis < field.count; ++axis) {
                const QString letter = field.count > 1 ? QString(QChar('X' + axis)) : QString();
                auto* number = new NumberField((field.label + ' ' + letter).trimmed(), field.format);
                number->setTag(letter, colors::fromSrgb(axisTints[axis]));
                number->setValue(std::clamp(field.count > 1 ? field.vector[axis] : field.value, field.format.minimum,
                                            field.format.maximum));
                const auto set = addValue(number->value());
                connect(number, &NumberField::edited, this, set);
                connect(number, &NumberField::typed, this, set);
                row->addWidget(number);
            }
            form.addRow(field.label, row);
        }
    }

    void compute()
    {
        m_stale = m_work.valid();
        if (m_stale) {
            m_progress->cancel();
            return;
        }
        m_progress = std::make_shared<Progress>();
        m_work =
            std::async(std::launch::async, [this, state = m_start, values = m_values, progress = m_progress]() mutable {
                const QString report = m_tool.apply(state, m_context, values, *progress);
                return std::pair(std::move(state), report);
            });
        m_work.wait_for(std::chrono::milliseconds(50));
        m_poll.start(30);
        collect();
    }

    void preview(const EditorState& shown)
    {
        m_editor.preview([&shown](EditorState& state, const EditContext&) { state = shown; });
    }

    void collect()
    {
        if (m_work.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            m_report->setText(QString("Working… %1%").arg(std::lround(100 * m_progress->fraction())));
            return;
        }
        m_poll.stop();
        if (m_stale) {
            m_work = {};
            compute();
            return;
        }
        std::pair<EditorState, QString> result;
        std::optional<QString> refusal;
        try {
            result = m_work.get();
            refusal = refusalDuring(m_editor, [&] { preview(result.first); });
        } catch (const std::exception& error) {
            refusal = QString::fromUtf8(error.what());
        }
        if (refusal) {
            preview(m_start); // The last preview belongs to other values.
        }
        if (m_tool.previewed) {
            m_tool.previewed();
        }
        m_report->setText(refusal.value_or(result.second));
        m_report->setMinimumHeight(std::max(m_report->minimumHeight(), m_report->heightForWidth(width() - 40)));
        resize(width(), std::max(height(), heightForWidth(width())));
        m_buttons->button(QDialogButtonBox::Ok)->setEnabled(!refusal);
        if (m_accepting) {
            accept();
        }
    }

    Editor& m_editor;
    const LiveTool& m_tool;
    EditorState m_start;
    EditContext m_context;
    ToolValues m_values;
    QLabel* m_report;
    QDialogButtonBox* m_buttons;
    QTimer m_poll;
    bool m_stale = false;     ///< The values have changed since the work in hand began.
    bool m_accepting = false; ///< OK was pressed while it ran.
    std::shared_ptr<Progress> m_progress = std::make_shared<Progress>();
    std::future<std::pair<EditorState, QString>> m_work; ///< Last, so that it is waited for before the rest goes.
};

} // namespace

std::optional<ToolValues> runTool(QWidget& window, Editor& editor, const LiveTool& tool)
{
    return ToolDialog(window, editor, tool).run();
}

} // namespace keyarc
