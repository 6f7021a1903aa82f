#include "core/ops/Operation.h"

#include "core/io/scene/SceneLimits.h"
#include "core/ops/Addresses.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

std::vector<Operation> makeOperations()
{
    std::vector<Operation> table;
    for (const auto declare : operationSubjects) {
        declare(table);
    }
    for (Operation& operation : table) {
        if (operation.target != Target::Nodes) {
            operation.parameters.push_back(
                parameter::other(ParameterType::Names, "channels", "Channels, in place of the selection"));
        }
        if (operation.target == Target::Keys || operation.target == Target::SelectedKeys) {
            operation.parameters.push_back(parameter::frame("first", "Only keys from this frame").hidden());
            operation.parameters.push_back(parameter::frame("last", "Only keys up to this frame").hidden());
        }
    }
    return table;
}

} // namespace

QVariant Query::value(const QString& name) const
{
    if (!has(name)) {
        throw BadArguments(operation.id + " needs a value for " + name);
    }
    return arguments.value(name);
}

int Query::choice(const QString& name) const
{
    return static_cast<int>(operation.parameter(name).choices.indexOf(text(name)));
}

NodeId Query::node(const QString& name) const
{
    return nodeCalled(editor.document(), text(name));
}

InputFile Query::file(const QString& name) const
{
    const QVariant given = value(name);
    return given.typeId() == QMetaType::QString ? InputFile{given.toString()} : given.value<InputFile>();
}

std::vector<ChannelId> Query::channels() const
{
    if (has("channels")) {
        return channelsCalled(editor, value("channels").toStringList());
    }
    const QList<ChannelId> keyed = editor.selection().keys.keys();
    return keyed.isEmpty() ? editor.selectedChannels() : std::vector(keyed.begin(), keyed.end());
}

KeySelection Query::keys() const
{
    if (!overridesSelection() && !editor.selection().keys.isEmpty()) {
        return editor.selection().keys;
    }
    return keysBetween(editor.clip(), channels(), has("first") ? number("first") : -HUGE_VAL,
                       has("last") ? number("last") : HUGE_VAL);
}

Parameter& Form::operator[](const QString& name)
{
    return parameters.at(std::ranges::find(parameters, name, &Parameter::name) - parameters.begin());
}

QString Operation::stepName() const
{
    if (!step.isEmpty()) {
        return step;
    }
    QStringList words = title().split(' ');
    std::for_each(words.begin() + 1, words.end(), [](QString& word) { word = word.isUpper() ? word : word.toLower(); });
    return words.join(' ');
}

const Parameter& Operation::parameter(const QString& name) const
{
    const auto found = std::ranges::find(parameters, name, &Parameter::name);
    if (found == parameters.end()) {
        QStringList names;
        std::ranges::transform(parameters, std::back_inserter(names), &Parameter::name);
        throw BadArguments(QString("%1 has no parameter \"%2\"; it takes %3")
                               .arg(id, name, names.isEmpty() ? "none" : names.join(", ")));
    }
    return *found;
}

bool Operation::isEnabled(const SceneEditor& editor, const Arguments& arguments) const
{
    return !needs.holds || needs.holds({editor, *this, arguments});
}

Form Operation::form(const SceneEditor& editor, const Arguments& given) const
{
    Arguments arguments;
    for (const auto& [name, value] : given.asKeyValueRange()) {
        const Parameter& declared = parameter(name);
        if (value.isValid()) {
            arguments[name] = declared.checked(value);
        }
    }
    if (!isEnabled(editor, arguments)) {
        throw Error(needs.reason);
    }
    Form form{help.isEmpty() ? summary + '.' : help, parameters};
    if (propose) {
        propose({editor, *this, arguments}, form);
    }
    for (const QString& name : arguments.keys()) {
        form[name].value = form[name].checked(given[name]);
    }
    return form;
}

Outcome Operation::outcome(const SceneEditor& editor, const Arguments& given, Progress& progress) const
{
    Outcome result{.state = editor.state(), .operation = this};
    for (const Parameter& filled : form(editor, given).parameters) {
        result.arguments[filled.name] = filled.value;
    }
    editor.applyTo(result.state, editor.context(), [&](EditorState&, const EditContext& context) {
        Call call{{editor, *this, result.arguments}, result, context, progress};
        run(call);
    });
    requireSavable(result.state.document, editor.document());
    return result;
}

std::span<const Operation> operations()
{
    static const std::vector<Operation> table = makeOperations();
    return table;
}

const Operation& operationCalled(const QString& id)
{
    const auto found = std::ranges::find(operations(), id, &Operation::id);
    if (found == operations().end()) {
        QStringList ids;
        std::ranges::transform(operations(), std::back_inserter(ids), &Operation::id);
        throw BadArguments(QString("there is no operation \"%1\"").arg(id) + suggestion(id, ids));
    }
    return *found;
}

} // namespace keyarc
