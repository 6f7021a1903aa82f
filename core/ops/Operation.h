#pragma once

#include "core/ops/SceneEditor.h"

namespace keyarc {

/// What an operation is asked about: the scene as it stands, and the arguments.
struct Query {
    const SceneEditor& editor;
    const Operation& operation;
    const Arguments& arguments;

    [[nodiscard]] bool has(const QString& name) const { return arguments.value(name).isValid(); }
    /// Throws BadArguments if the parameter has neither a value nor a default. So do those below.
    [[nodiscard]] QVariant value(const QString& name) const;
    [[nodiscard]] double number(const QString& name) const { return value(name).toDouble(); }
    [[nodiscard]] int integer(const QString& name) const { return value(name).toInt(); }
    [[nodiscard]] bool flag(const QString& name) const { return value(name).toBool(); }
    [[nodiscard]] QString text(const QString& name) const { return value(name).toString(); }
    [[nodiscard]] QList<double> numbers(const QString& name) const { return value(name).value<QList<double>>(); }
    [[nodiscard]] Vec3 vector(const QString& name) const { return Vec3(numbers(name).constData()); }
    /// The index among the parameter's choices.
    [[nodiscard]] int choice(const QString& name) const;
    /// Throws Error if no node has the name.
    [[nodiscard]] NodeId node(const QString& name) const;
    /// Only its path is set, unless the caller has read it.
    [[nodiscard]] InputFile file(const QString& name = "file") const;

    /// Those that the arguments name; or else those of the selected keys; or else SceneEditor::selectedChannels().
    [[nodiscard]] std::vector<ChannelId> channels() const;
    /// Whether the arguments say which channels or keys to act on, in place of the selection.
    [[nodiscard]] bool overridesSelection() const { return has("channels") || has("first") || has("last"); }
    /// Those that the arguments name; or else the selected ones; or else all of channels().
    [[nodiscard]] KeySelection keys() const;
};

/// The result of running an operation, which SceneEditor::commit() makes an undo step.
struct Outcome {
    EditorState state;
    QString report;     ///< For the user. It may be empty.
    bool warns = false; ///< The report tells of something that was lost or left undone.

    /// What a dialog shows in place of `state`, where the result is best judged beside something else.
    std::optional<EditorState> preview;

    // Changes to the editor that are not part of the undo step.
    std::optional<double> frame;
    std::optional<bool> stepping;
    std::optional<bool> resting;
    std::optional<Clipboard> clipboard;

    const Operation* operation = nullptr;
    Arguments arguments; ///< With every default filled in.
};

/// One run of an operation. `editor` keeps the scene as it was; the members here are those of the result.
struct Call : Query {
    Outcome& outcome;
    const EditContext& context;
    Progress& progress;

    EditorState& state = outcome.state;
    Document& document = state.document;
    Selection& selection = state.selection;
    QString& report = outcome.report;
    int clip = context.clip;

    [[nodiscard]] const Clip& currentClip() const { return *document.clips[clip]; }
    [[nodiscard]] Clip& editClip() const { return document.clips[clip].edit(); }
};

/// An operation's parameters as they suit the scene at hand.
struct Form {
    QString help;
    std::vector<Parameter> parameters;

    /// It must exist.
    [[nodiscard]] Parameter& operator[](const QString& name);
};

/// When an operation can run.
struct Need {
    QString reason;                          ///< What to tell the user when it cannot.
    std::function<bool(const Query&)> holds; ///< Empty for always.
};

/// What an operation acts on besides the selected nodes. Each adds the parameters that let a script say which.
enum class Target {
    Nodes,
    Channels,
    Keys,         ///< The selected keys or, with none, all on the channels.
    SelectedKeys, ///< It needs some.
};

/// Declares one edit. Its menu entry, its dialog, `keyarc apply`, Python and the reference page are all made from this.
struct Operation {
    QString id;
    /// One that ends in an ellipsis opens a dialog in the window.
    QString label;
    QString summary;
    /// As for a Command. Without a menu, it is for scripts, or the window has a way of its own to ask for the values.
    QString menu;
    int group = 0;
    QStringList keys;
    std::optional<QStringList> blender;
    QString scope;
    QString synonyms; ///< Other programs' words for it, which the palette also finds.
    QString help;     ///< For its dialog, where the summary is not enough.
    QString step;     ///< The name of its undo step, where the label is not a good one.

    Target target = Target::Nodes;
    std::vector<Parameter> parameters;
    bool remembers = false; ///< Its dialog opens with the values last accepted.
    /// Starts or ends the editing of the rest pose before it runs.
    std::optional<bool> resting;
    Need needs;
    /// Makes it a switch or one of a set of options.
    std::function<bool(const Query&)> checked;
    /// Fills in the defaults that depend on the scene. It may also hide fields and rewrite the help.
    std::function<void(const Query&, Form&)> propose;
    /// Throws Error to refuse, and then nothing changes. It may run on any thread.
    std::function<void(Call&)> run;

    /// The label without a mnemonic or an ellipsis.
    [[nodiscard]] QString title() const { return QString(label).remove('&').remove(u'…'); }
    [[nodiscard]] QString stepName() const;
    /// Throws BadArguments if there is none of that name.
    [[nodiscard]] const Parameter& parameter(const QString& name) const;
    [[nodiscard]] bool isEnabled(const SceneEditor& editor, const Arguments& arguments = {}) const;
    /// Throws BadArguments if `given` does not suit the parameters, and Error if the operation is not enabled.
    [[nodiscard]] Form form(const SceneEditor& editor, const Arguments& given) const;
    /// Runs it on a copy of the editor's state, and restores the invariants. Throws as form() and `run` do.
    [[nodiscard]] Outcome outcome(const SceneEditor& editor, const Arguments& given, Progress& progress) const;
};

[[nodiscard]] std::span<const Operation> operations();
/// Throws BadArguments if there is none.
[[nodiscard]] const Operation& operationCalled(const QString& id);

} // namespace keyarc
