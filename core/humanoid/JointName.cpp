#include "core/humanoid/JointName.h"

#include "core/scene/HumanBone.h"

#include <QRegularExpression>

namespace keyarc {
namespace {

/// Lower-case words and numbers, with one space between them and no namespace: "rig:LeftUpLeg1" is "left up leg 1".
QString wordsOf(const QString& name)
{
    static const QRegularExpression space("^.*[:|]|^mixamorig\\d*_?");
    static const QRegularExpression joins(
        R"((?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\D)(?=\d)|(?<=\d)(?=\D)|(?<=[左右]))");
    static const QRegularExpression gaps(R"([\s_.\-]+)");
    static const QRegularExpression gluedSide(
        R"(\b(left|right|[lr](?=hand|foot|hip|thumb|toe|femur|tibia|humerus|radius|wrist|clavicle|fingers))(?=[a-z]))");
    return name.left(200).remove(space).replace(joins, " ").replace(gaps, " ").toLower().replace(gluedSide, "\\1 ");
}

QRegularExpression anyWord(const QString& words)
{
    return QRegularExpression("(?:^| )(?:" + words + ")s?(?= |$)");
}

NamedPart partOf(const QString& words)
{
    // The first that matches counts, so "hand thumb" is a finger and "fore foot" is the toes.
    static const std::vector<std::pair<QRegularExpression, NamedPart>> rules{
        {anyWord("hair|tail|cape|cloak|skirt|coat|wing|ear|breast|bust|sword|weapon|shield|prop|heel|lid|brow|lip"),
         NamedPart::Appendage},
        {anyWord("toe|toebase|ball|fore ?foot|つま先"), NamedPart::Toes},
        {anyWord("palm|in hand|meta ?carpal|carpal|finger base"), NamedPart::Palm},
        {anyWord("thumb|index|middle|mid|ring|pinky|pinkie|little|finger|.+指"), NamedPart::Finger},
        {anyWord("hand|wrist|手首"), NamedPart::Hand},
        {anyWord("fore ?arm|low(er)? ?arm|arm low(er)?|elbow|radius|ひじ"), NamedPart::LowerArm},
        {anyWord("up(per)? ?arm|arm|humerus|shldr|bicep|腕"), NamedPart::UpperArm},
        {anyWord("clavicle|clav|collar|scapula|肩"), NamedPart::Collar},
        {anyWord("shoulder"), NamedPart::Shoulder},
        {anyWord("foot|ankle|足首"), NamedPart::Foot},
        {anyWord("low(er)? ?leg|leg low(er)?|calf|shin|knee|tibia|ひざ"), NamedPart::LowerLeg},
        {anyWord("up(per)? ?leg|leg up(per)?|thigh|femur|足"), NamedPart::UpperLeg},
        {anyWord("leg"), NamedPart::Leg},
        {anyWord("hip|pelvis|腰"), NamedPart::Hips},
        {anyWord("eye|eyeball|目"), NamedPart::Eye},
        {anyWord("jaw"), NamedPart::Jaw},
        {anyWord("head|頭"), NamedPart::Head},
        {anyWord("(lower|upper)? ?neck|首"), NamedPart::Neck},
        {anyWord("spine|chest|torso|abdomen|waist|(lower|upper)? ?back|thorax|上半身"), NamedPart::Spine}};
    const auto rule = std::ranges::find_if(rules, [&](const auto& each) { return each.first.match(words).hasMatch(); });
    return rule == rules.end() ? NamedPart::Unknown : rule->second;
}

int fingerOf(const QString& words)
{
    static const std::array fingers{anyWord("thumb|親指"), anyWord("index|人差?指"), anyWord("middle|mid|中指"),
                                    anyWord("ring|薬指"), anyWord("pinky|pinkie|little|小指")};
    const auto finger = std::ranges::find_if(fingers, [&](const auto& each) { return each.match(words).hasMatch(); });
    return finger == fingers.end() ? -1 : static_cast<int>(finger - fingers.begin());
}

} // namespace

JointName readJointName(const QString& name)
{
    static const auto left = anyWord("left|l|lf|lt|左");
    static const auto right = anyWord("right|r|rt|右");
    static const auto helper = anyWord(
        "twist|roll|ik|fk|ctrl|ctl|control|pole|target|share|socket|slot|handslot|mch|tweak|effector|attach|.捩");
    static const auto end = anyWord("end|nub|tip|site|top");
    const QString words = wordsOf(name);
    JointName read{partOf(words)};
    read.side = left.match(words).hasMatch() ? leftSide : (right.match(words).hasMatch() ? rightSide : -1);
    read.finger = fingerOf(words);
    read.helper = helper.match(words).hasMatch();
    read.end = end.match(words).hasMatch();
    // A hip with a side is the joint that turns the thigh, unless it is the link from the middle to that joint.
    if (read.part == NamedPart::Hips && read.side >= 0) {
        read.part = words.contains("joint") || words.contains("pelvis") ? NamedPart::Unknown : NamedPart::UpperLeg;
    }
    // VRM calls the first joint of the thumb its metacarpal.
    if (read.part == NamedPart::Palm && read.finger == 0) {
        read.part = NamedPart::Finger;
    }
    return read;
}

} // namespace keyarc
