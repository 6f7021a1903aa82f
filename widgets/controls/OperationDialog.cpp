#include "widgets/controls/OperationDialog.h"

#include "widgets/controls/BoneMapEditor.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"
#include "widgets/controls/PreviewScrubber.h"
#include "widgets/controls/SceneFields.h"
#include "widgets/editor/Jobs.h"
#include "widgets/render/Picture.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTimer>
#include <future>

namespace keyarc {
namespace {

class OperationDialog : public QDialog {
public:
    OperationDialog(QWidget& window, SceneEditor& editor, const Operation& operation, const Form& fields,
                    Arguments given, std::function<void()> previewed)
        : QDialog(&window)
        , m_editor(editor)
        , m_operation(operation)
        , m_start(editor.snapshot())
        , m_values(std::move(given))
        , m_previewed(std::move(previewed))
        , m_report(new QLabel)
        , m_scrubber(new PreviewScrubber(editor))
        , m_buttons(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel))
    {
        setWindowTitle(operation.title());
        auto* form = new QFormLayout(this);
        auto* help = new QLabel(fields.help);
        help->setProperty("role", "help");
        form->addRow(help);
        const QVariantMap last = operation.remembers ? QSettings().value(settingsKey()).toMap() : QVariantMap();
        for (Parameter field : fields.parameters) {
            if (field.shown) {
                // A default that depends on the scene is not remembered.
                field.value =
                    operation.parameter(field.name).value.isValid() ? last.value(field.name, field.value) : field.value;
                addField(*form, field, fields.help);
            }
        }
        m_report->setObjectName("Report");
        m_report->setMinimumHeight(3 * fontMetrics().lineSpacing());
        m_report->setAlignment(Qt::AlignVCenter);
        for (QLabel* label : {help, m_report}) {
            label->setTextFormat(Qt::PlainText);
            label->setWordWrap(true);
        }
        form->addRow(m_report);
        form->addRow("Preview frame", m_scrubber);
        connect(m_scrubber, &PreviewScrubber::moved, this, [this] { m_previewed ? m_previewed() : void(); });
        form->addRow(m_buttons);
        connect(m_buttons, &QDialogButtonBox::accepted, this, &OperationDialog::accept);
        connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(&m_poll, &QTimer::timeout, this, &OperationDialog::collect);

        const int wide = std::max(340, minimumSizeHint().width());
        resize(wide, heightForWidth(wide));
    }

    ~OperationDialog() override { m_progress->cancel(); }

    bool run()
    {
        m_editor.beginGesture();
        compute();
        const int answer = execAside(*this);
        m_scrubber->stop();
        m_editor.setFrame(m_start->frame());
        if (answer != Accepted || !m_outcome) {
            m_editor.cancelGesture();
            return false;
        }
        m_editor.commit(*m_outcome);
        if (m_operation.remembers) {
            QSettings().setValue(settingsKey(), m_values);
        }
        return true;
    }

    void accept() override
    {
        m_accepting = m_work.valid();
        if (!m_accepting && m_buttons->button(QDialogButtonBox::Ok)->isEnabled()) {
            QDialog::accept();
        }
    }

private:
    [[nodiscard]] QString settingsKey() const { return "operations/" + m_operation.id; }

    void change(const QString& name, const QVariant& value)
    {
        if (std::exchange(m_values[name], value) != value) {
            compute();
        }
    }

    void addField(QFormLayout& form, const Parameter& field, const QString& help)
    {
        if (field.type == ParameterType::Flag) {
            auto* box = new QCheckBox(field.label);
            box->setObjectName(field.label);
            box->setToolTip(help);
            box->setChecked(field.value.toBool());
            m_values[field.name] = box->isChecked();
            connect(box, &QCheckBox::toggled, this, [this, name = field.name](bool on) { change(name, on); });
            form.addRow(QString(), box);
        } else if (field.type == ParameterType::Choice) {
            auto* choice = new Choice(field.label);
            QStringList labels = field.choiceLabels;
            std::transform(field.choices.begin() + labels.size(), field.choices.end(), std::back_inserter(labels),
                           choiceLabel);
            const int first = std::max<int>(field.choices.indexOf(field.value.toString()), 0);
            choice->setItems(labels, first);
            m_values[field.name] = field.choices[first];
            connect(choice, &QComboBox::activated, this,
                    [this, field](int index) { change(field.name, field.choices[index]); });
            form.addRow(field.label, choice);
        } else if (field.type == ParameterType::Integer && !field.choiceLabels.isEmpty()) {
            auto* choice = new Choice(field.label);
            const int lowest = static_cast<int>(field.format.minimum);
            choice->setItems(field.choiceLabels, field.value.toInt() - lowest);
            m_values[field.name] = field.value;
            connect(choice, &QComboBox::activated, this,
                    [this, lowest, name = field.name](int index) { change(name, index + lowest); });
            form.addRow(field.label, choice);
        } else if (field.type == ParameterType::Names) {
            form.addRow(field.label, makeMapButton(field));
        } else if (field.type == ParameterType::Text) {
            auto* line = new QLineEdit(field.value.toString());
            line->setObjectName(field.label);
            line->setAccessibleName(field.label);
            line->setToolTip(help);
            if (!findChild<QLineEdit*>()) {
                line->selectAll(); // It has the focus, so typing replaces its text.
            }
            m_values[field.name] = line->text();
            connect(line, &QLineEdit::textEdited, this,
                    [this, name = field.name](const QString& text) { change(name, text); });
            form.addRow(field.label, line);
        } else {
            form.addRow(field.label, makeNumbers(field));
        }
    }

    /// The only list that a dialog shows is a map of the bones in the file that the operation takes first.
    QWidget* makeMapButton(const Parameter& field)
    {
        auto* button = new QPushButton("Check or Correct…");
        button->setObjectName(field.label);
        button->setAutoDefault(false);
        const auto scene = m_values[m_operation.parameters.front().name].value<InputFile>().scene;
        if (const QStringList known = rememberedBoneMap(*scene); !known.isEmpty()) {
            m_values[field.name] = known;
        }
        button->setToolTip("Which of the file’s joints plays each bone");
        connect(button, &QPushButton::clicked, this, [this, scene, name = field.name] {
            if (const auto entries = askBoneMap(*this, *scene, m_values.value(name).toStringList())) {
                change(name, *entries);
            }
        });
        return button;
    }

    QLayout* makeNumbers(const Parameter& field)
    {
        const bool isVector = field.type == ParameterType::Vector;
        const auto numbers = std::make_shared<QList<double>>(isVector ? field.value.value<QList<double>>()
                                                                      : QList<double>{field.value.toDouble()});
        const auto whole = [=] {
            return isVector
                ? QVariant::fromValue(*numbers)
                : QVariant(field.type == ParameterType::Integer ? std::round(numbers->front()) : numbers->front());
        };
        auto* row = new QHBoxLayout;
        for (int axis = 0; axis < (isVector ? field.axes : 1); ++axis) {
            const QString letter = isVector ? QString(QChar('X' + axis)) : QString();
            auto* number = new NumberField((field.label + ' ' + letter).trimmed(), field.format);
            const auto inRange = [format = field.format](double value) {
                return std::clamp(value, format.minimum, format.maximum);
            };
            number->setTag(letter, colors::fromSrgb(axisTints[axis]));
            number->setValue((*numbers)[axis] = inRange((*numbers)[axis]));
            const auto set = [=, this](double value) {
                (*numbers)[axis] = inRange(value);
                change(field.name, whole());
            };
            connect(number, &NumberField::edited, this, set);
            connect(number, &NumberField::typed, this, set);
            row->addWidget(number);
        }
        m_values[field.name] = whole();
        return row;
    }

    void compute()
    {
        m_stale = m_work.valid();
        if (m_stale) {
            m_progress->cancel();
            return;
        }
        m_progress = std::make_shared<Progress>();
        m_work = std::async(std::launch::async, [this, values = m_values, progress = m_progress] {
            return m_operation.outcome(*m_start, values, *progress);
        });
        m_work.wait_for(std::chrono::milliseconds(50));
        m_poll.start(30);
        collect();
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
        try {
            m_outcome = m_work.get();
            m_report->setText(m_outcome->report);
        } catch (const std::exception& error) {
            m_outcome.reset();
            m_report->setText(QString::fromUtf8(error.what()));
        }
        m_editor.previewState(m_outcome ? m_outcome->preview.value_or(m_outcome->state) : m_start->state());
        m_scrubber->fitClip();
        if (m_previewed) {
            m_previewed();
        }
        m_report->setMinimumHeight(std::max(m_report->minimumHeight(), m_report->heightForWidth(width() - 40)));
        resize(width(), std::max(height(), heightForWidth(width())));
        m_buttons->button(QDialogButtonBox::Ok)->setEnabled(m_outcome.has_value());
        if (m_accepting) {
            accept();
        }
    }

    SceneEditor& m_editor;
    const Operation& m_operation;
    std::shared_ptr<const SceneEditor> m_start;
    Arguments m_values;
    std::function<void()> m_previewed;
    std::optional<Outcome> m_outcome; ///< Empty while the values are refused.
    QLabel* m_report;
    PreviewScrubber* m_scrubber;
    QDialogButtonBox* m_buttons;
    QTimer m_poll;
    bool m_stale = false;     ///< The values have changed since the work in hand began.
    bool m_accepting = false; ///< OK was pressed while it ran.
    std::shared_ptr<Progress> m_progress = std::make_shared<Progress>();
    std::future<Outcome> m_work; ///< Last, so that it is waited for before the rest goes.
};

} // namespace

bool applyInJob(QWidget& window, SceneEditor& editor, const QString& id, const Arguments& arguments)
{
    const Operation& operation = operationCalled(id);
    bool done = false;
    if (!editor.inGesture()) {
        editor.setResting(operation.resting.value_or(editor.isResting()));
        const auto start = editor.snapshot();
        editor.attempt([&] {
            const auto outcome =
                computeInJob(&window, operation.title() + "…", [&operation, start, arguments](Progress& progress) {
                    return operation.outcome(*start, arguments, progress);
                });
            // A file that was dropped on the window may have opened meanwhile.
            done = outcome && editor.document() == start->document();
            if (done) {
                editor.commit(*outcome);
            }
        });
    }
    return done;
}

bool applyWithDialog(QWidget& window, SceneEditor& editor, const Operation& operation, const Arguments& arguments,
                     const std::function<void()>& previewed)
{
    editor.setResting(operation.resting.value_or(editor.isResting()));
    Form form;
    if (editor.inGesture() || !editor.attempt([&] { form = operation.form(editor, arguments); })) {
        return false;
    }
    // A name alone has nothing to preview.
    if (const auto first = std::ranges::find_if(form.parameters, &Parameter::shown);
        std::ranges::count_if(form.parameters, &Parameter::shown) == 1 && first->type == ParameterType::Text) {
        Arguments named = arguments;
        named[first->name] = askName(window, operation.title(), first->value.toString());
        return !named[first->name].toString().isEmpty() && editor.perform(operation.id, named);
    }
    return OperationDialog(window, editor, operation, form, arguments, previewed).run();
}

void addOperationCommands(Commands& commands, SceneEditor& editor)
{
    for (const Operation& operation : operations()) {
        if (operation.menu.isEmpty()) {
            continue;
        }
        const auto arguments = [&commands, &operation] {
            const auto& supply = commands.command(operation.id).arguments;
            return supply ? supply() : Arguments();
        };
        Command command{operation.id,   operation.label,   operation.menu,   operation.group,
                        operation.keys, operation.blender, operation.summary};
        command.run = [&, arguments] {
            operation.label.endsWith(u'…') ? applyWithDialog(commands.window(), editor, operation, arguments())
                                           : applyInJob(commands.window(), editor, operation.id, arguments());
        };
        command.enabled = [&, arguments] {
            return operation.isEnabled(editor)
                || (operation.target != Target::Nodes && operation.isEnabled(editor, arguments()));
        };
        if (operation.checked) {
            command.checked = [&, arguments] { return operation.checked({editor, operation, arguments()}); };
        }
        command.scope = operation.scope;
        command.synonyms = operation.synonyms;
        command.operation = &operation;
        commands.add(command);
    }
}

} // namespace keyarc
