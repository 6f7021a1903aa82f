#include "core/ops/SceneEditor.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/Invariants.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/Excerpt.h"
#include "core/io/scene/SceneLimits.h"
#include "core/ops/Operation.h"

#include <QScopeGuard>
#include <utility>

namespace keyarc {

namespace {

int nearestClip(const EditorState& state)
{
    return std::clamp(state.clip, 0, static_cast<int>(state.document.clips.size()) - 1);
}

} // namespace

void SceneEditor::copyFrom(const SceneEditor& other)
{
    m_state = other.m_state;
    m_selectedChannels.reset();
    m_history.copyFrom(other.m_history);
    copyModesFrom(other);
    m_evaluator = other.m_evaluator;
    m_compiled = other.m_compiled;
    m_posed = false;
}

void SceneEditor::copyModesFrom(const SceneEditor& other)
{
    m_clipboard = other.m_clipboard;
    m_frame = other.m_frame;
    m_autoKey = other.m_autoKey;
    m_subFrames = other.m_subFrames;
    m_stepping = other.m_stepping;
    m_resting = other.m_resting;
}

std::shared_ptr<const SceneEditor> SceneEditor::snapshot() const
{
    const auto copy = std::make_shared<SceneEditor>();
    copy->copyFrom(*this);
    return copy;
}

void SceneEditor::adopt(const SceneEditor& copy, const QString& label)
{
    cancelGesture();
    copyModesFrom(copy);
    if (m_history.hasStepsOf(copy.m_history)) {
        m_history.setIndex(copy.m_history.index());
    } else if (copy.document() != document()) {
        m_history.push(label, m_state, copy.m_state);
    }
    restore(copy.m_state);
    emit frameChanged();
    emit modesChanged();
}

void SceneEditor::rewindTo(const Action& action)
{
    m_frame = action.context.frame;
    m_autoKey = action.context.autoKey;
    m_stepping = action.context.stepped;
    m_resting = action.resting;
    restore(action.before);
}

const std::shared_ptr<const Evaluator>& SceneEditor::sharedEvaluator() const
{
    if (!m_compiled) {
        Document shown = m_resting ? restView(document()) : document();
        const int clip = m_resting ? static_cast<int>(document().clips.size()) : clipIndex();
        m_evaluator = m_evaluator ? std::make_shared<Evaluator>(std::move(shown), clip, *m_evaluator)
                                  : std::make_shared<Evaluator>(std::move(shown), clip);
        m_compiled = true;
    }

    return m_evaluator;
}

const AddressValues* SceneEditor::shownChanges() const
{
    const AddressValues* dragged = m_gesture ? clip().unkeyedAt(m_gesture->context.frame) : nullptr;
    return m_playing ? dragged : clip().unkeyedAt(m_frame);
}

AddressValues SceneEditor::poseChanges() const
{
    const AddressValues* changes = m_resting ? nullptr : shownChanges();
    AddressValues all = changes ? *changes : AddressValues();
    if (selection().shape >= 0) {
        all[{selection().active(), Property::Weights, selection().shape}] = scalarValue(1);
    }
    return all;
}

const Pose& SceneEditor::pose() const
{
    if (!m_posed) {
        const AddressValues changes = poseChanges();
        evaluator().evaluateInto(m_pose, m_frame, m_frame, &changes);
        m_posed = true;
    }
    return m_pose;
}

void SceneEditor::open(Document document)
{
    m_gesture.reset();
    m_history.clear();
    m_resting = m_autoKey = false;
    m_stepping = isBlockedOut(*document.clips.front());
    m_frame = document.clips.front()->start;
    restoreInvariants(document, Document(document));
    restore({std::move(document)});
    emit frameChanged();
    emit modesChanged();
    emit opened();
}

void SceneEditor::restore(EditorState state)
{
    state.clip = nearestClip(state);
    state.layer = state.document.clips[state.clip]->hasLayer(state.layer) ? state.layer : baseLayer;
    std::erase_if(state.selection.nodes, [&](NodeId id) { return state.document.find(id) == nullptr; });
    state.selection.keys = existing(*state.document.clips[state.clip], state.selection.keys);

    const Node* active = state.document.find(state.selection.active());
    if (!active || state.selection.shape >= active->values.length(Property::Weights)
        || !state.document.isEditable(active->id)) {
        state.selection.shape = -1;
    }
    std::erase_if(state.selection.points, [&](int index) {
        return !active
            || index >= (state.selection.shape < 0 ? active->values.pointCount() : active->mesh->positions.cols());
    });
    if (state.selection.plant >= std::ssize(state.document.clips[state.clip]->plants)
        || !state.selection.keys.isEmpty()) {
        state.selection.plant = -1;
    }
    if (state.selection.flight >= std::ssize(state.document.clips[state.clip]->flights)
        || !state.selection.keys.isEmpty()) {
        state.selection.flight = -1;
    }
    StripId& strip = state.selection.strip;
    strip.strip = state.document.clips[state.clip]->hasStrip(strip) ? strip.strip : -1;
    strip.track = strip.track < std::ssize(state.document.clips[state.clip]->tracks) ? strip.track : -1;
    state.selection.clips.removeIf([&](const QString& name) { return state.document.indexOfClip(name) < 0; });
    const bool otherClip = state.clip != m_state.clip;
    const bool otherSelection = state.selection != m_state.selection;
    m_state = std::move(state);
    m_selectedChannels.reset();
    m_compiled = m_posed = false;
    emit documentChanged();
    if (otherSelection) {
        emit selectionChanged();
    }
    if (otherClip) {
        emit clipChosen();
    }
    emit poseChanged();
}

void SceneEditor::applyTo(EditorState& state, EditContext context, const Edit& change) const
{
    const Document before = state.document;
    AddressValues restChanges;
    context.restChanges = m_resting ? &restChanges : nullptr;
    change(state, context);
    state.clip = nearestClip(state); // The change may have removed it.
    applyRestChanges(state.document, restChanges);
    restoreInvariants(state.document, before);
}

bool SceneEditor::attempt(const std::function<void()>& work)
{
    try {
        work();
        return true;
    } catch (const Error& error) {
        emit warned(error.message());
    } catch (const std::bad_alloc&) {
        emit warned("There is not enough memory for that. Nothing was changed");
    } catch (const std::exception& error) {
        emit warned(QString("That failed through a fault in Keyarc (%1). Nothing was changed").arg(error.what()));
    } catch (...) {
        emit warned("That failed through a fault in Keyarc. Nothing was changed");
    }
    return false;
}

void SceneEditor::edit(const QString& label, const Edit& change)
{
    if (inGesture()) {
        return;
    }
    EditorState state = m_state;
    const bool done = attempt([&] {
        applyTo(state, context(), change);
        requireSavable(state.document, document());
    });
    if (!done) {
        restore(m_state); // Fields must show what is, and not what was typed.
        return;
    }
    finish({label, m_state, std::move(state), context(), m_resting});
}

void SceneEditor::finish(Action action, const Outcome* outcome)
{
    const Document& before = action.before.document;
    const Document& after = action.after.document;
    if (m_resting && after.clips[action.after.clip]->channels != before.clips[action.before.clip]->channels
        && after.nodes == before.nodes) {
        setResting(false); // Keys cannot be seen in the rest pose.
    }
    const bool changes = after != before;
    changes ? m_history.push(action.label, action.before, action.after) : restore(action.after);
    if (outcome) {
        m_clipboard = outcome->clipboard.value_or(m_clipboard);
        setStepping(outcome->stepping.value_or(m_stepping));
        setResting(outcome->resting.value_or(m_resting));
        setFrame(outcome->frame.value_or(m_frame));
    }
    if (changes || outcome) {
        action.after = m_state;
        action.contextAfter = context();
        action.restingAfter = m_resting;
        emit acted(action);
    }
}

void SceneEditor::commit(const Outcome& outcome)
{
    const auto gesture = std::exchange(m_gesture, {});
    finish({outcome.operation->stepName(), gesture ? gesture->start : m_state, outcome.state,
            gesture ? gesture->context : context(), m_resting, outcome.operation, outcome.arguments},
           &outcome);
    if (gesture) {
        emit gestureEnded();
    }
    if (!outcome.report.isEmpty()) {
        const QString line = QString(outcome.report).replace('\n', ' ').trimmed();
        outcome.warns ? emit warned(line) : emit announced(line);
    }
}

QString SceneEditor::apply(const QString& id, const Arguments& arguments, Progress& progress)
{
    const Operation& operation = operationCalled(id);
    const bool rested = m_resting;
    setResting(operation.resting.value_or(rested));
    auto undoMode = qScopeGuard([&] { setResting(rested); });
    const Outcome outcome = operation.outcome(*this, arguments, progress);
    undoMode.dismiss();
    commit(outcome);
    return outcome.report.trimmed();
}

bool SceneEditor::perform(const QString& id, const Arguments& arguments)
{
    if (inGesture()) {
        return false;
    }
    Progress unwatched;
    const bool done = attempt([&] { apply(id, arguments, unwatched); });
    if (!done) {
        restore(m_state); // Fields must show what is, and not what was typed.
    }
    return done;
}

void SceneEditor::previewState(EditorState state)
{
    if (m_gesture) {
        restore(std::move(state));
    }
}

std::function<void()> SceneEditor::editing(const QString& label, const Edit& change)
{
    return [=, this] { edit(label, change); };
}

void SceneEditor::beginGesture(const EditContext& context)
{
    cancelGesture();
    m_gesture = {m_state, context};
}

bool SceneEditor::preview(const Edit& change)
{
    if (!m_gesture) {
        return false;
    }
    EditorState state = m_gesture->start;
    const bool done = attempt([&, context = m_gesture->context] { applyTo(state, context, change); });
    if (done) {
        restore(std::move(state));
    }
    return done;
}

void SceneEditor::previewPart(const Document& part)
{
    if (!m_gesture) {
        return;
    }
    m_gesture->inParts = true;
    EditorState state{document(), m_gesture->start.selection, clipIndex(), layer()};
    if (attempt([&] { graft(state.document, clipIndex(), part); })) {
        restore(std::move(state));
    }
}

void SceneEditor::commitGesture(const QString& label)
{
    if (auto gesture = std::exchange(m_gesture, {}); gesture && gesture->start.document != document()) {
        EditorState state = m_state;
        Gesture& ended = *gesture;
        const bool done = attempt([&] {
            if (ended.inParts) {
                restoreInvariants(state.document, ended.start.document); // For anchors that lay outside the part.
            }
            requireSavable(state.document, ended.start.document);
        });
        done ? finish({label, std::move(ended.start), std::move(state), ended.context, m_resting})
             : restore(std::move(ended.start));
    }
    emit gestureEnded();
}

void SceneEditor::cancelGesture()
{
    if (auto gesture = std::exchange(m_gesture, {})) {
        restore(std::move(gesture->start));
    }
}

void SceneEditor::setLayer(int layer)
{
    if (layer != m_state.layer && !inGesture()) {
        restore({document(), {selection().nodes}, clipIndex(), layer});
    }
}

void SceneEditor::setClip(int index)
{
    if (index != clipIndex() && !inGesture()) {
        restore({document(), {selection().nodes}, index});
        setFrame(std::clamp(m_frame, clip().start, clip().end));
    }
}

void SceneEditor::setFrame(double frame)
{
    frame = std::clamp(frame, -limits::frame, limits::frame) + 0.0; // Adding zero turns -0 into 0.
    if (std::exchange(m_frame, frame) != frame) {
        setResting(false);
        m_posed = false;
        emit frameChanged();
        emit poseChanged();
    }
}

void SceneEditor::setAutoKey(bool on)
{
    m_autoKey = on;
    emit modesChanged();
}

void SceneEditor::setSubFrames(bool on)
{
    m_subFrames = on;
    emit modesChanged();
}

void SceneEditor::setStepping(bool on)
{
    if (std::exchange(m_stepping, on) != on) {
        emit modesChanged();
    }
}

void SceneEditor::setResting(bool on)
{
    if (on != m_resting && !inGesture()) {
        m_resting = on;
        m_compiled = m_posed = false;
        emit modesChanged();
        emit poseChanged();
    }
}

void SceneEditor::setPlaying(bool playing)
{
    setResting(m_resting && !playing);
    m_playing = playing;
    m_posed = false;
    emit modesChanged();
    emit poseChanged();
}

double SceneEditor::snapFrame(double frame) const
{
    return snapped(frame, m_subFrames ? 0.01 : 1);
}

} // namespace keyarc
