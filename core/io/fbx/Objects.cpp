#include "core/io/fbx/Objects.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/PlainText.h"
#include "core/io/fbx/Conventions.h"
#include "core/scene/FrameRate.h"

#include <QtEndian>
#include <numeric>

namespace keyarc::fbx {
namespace {

/// Stands for the connection from a mesh to an instance of it, before version 7000.
constexpr Text instancedAttribute = "NodeAttributeName";

ObjectProperty propertyOf(const Record& record, int firstValue)
{
    const auto values = record.values();
    ObjectProperty property{values.value(0).text, values.value(1).text, values.value(firstValue - 1).text};
    for (qsizetype index = firstValue; index < values.size(); ++index) {
        if (const Datum& value = values[index]; value.isText) {
            property.text = value.text;
        } else if (property.width < 3 && !std::isnan(value.number)) {
            property.integer = property.width == 0 ? value.integer : property.integer;
            property.value[property.width++] = std::clamp(value.number, -limits::number, limits::number);
        }
    }
    return property;
}

Object objectOf(const Record& record)
{
    Object object{.kind = record.name, .record = &record};
    const bool modern = record["Properties70"].exists();
    const std::vector<Record>& list = record[modern ? "Properties70" : "Properties60"].children;
    object.properties.reserve(list.size());
    for (const Record& property : list) {
        object.properties.push_back(propertyOf(property, modern ? 4 : 3));
    }
    // Of two properties with one name, the later counts.
    object.byName.resize(list.size());
    std::iota(object.byName.rbegin(), object.byName.rend(), 0);
    std::ranges::stable_sort(object.byName, {}, [&](int index) { return object.properties[index].name; });
    return object;
}

/// A text file has "Model::Name", and a binary one "Name", two control characters and "Model".
Text withoutClass(Text name, Encoding encoding)
{
    if (encoding != Encoding::Plain) {
        return name.substr(0, name.find(Text("\0\1", 2)));
    }
    const std::size_t colons = name.find("::");
    return colons == Text::npos ? name : name.substr(colons + 2);
}

} // namespace

const ObjectProperty* Object::findOwn(Text property) const
{
    const auto found =
        std::ranges::lower_bound(byName, property, {}, [&](int index) { return properties[index].name; });
    return found != byName.end() && properties[*found].name == property ? &properties[*found] : nullptr;
}

const ObjectProperty* Object::find(Text property) const
{
    const ObjectProperty* own = findOwn(property);
    return own || !defaults ? own : defaults->findOwn(property);
}

Vec3 Object::vector(Text property, double fallback) const
{
    const ObjectProperty* found = find(property);
    return found && found->width > 0 ? found->value : Vec3::Constant(fallback);
}

int Object::choice(Text property, std::size_t count, int fallback) const
{
    const double index = number(property, fallback);
    return index >= 0 && index < double(count) ? int(index) : fallback;
}

std::vector<const Object*> Object::parts(Text ofKind, Text ofSubtype) const
{
    std::vector<const Object*> found;
    for (const auto& [object, property] : sources) {
        if (property.empty() && object->kind == ofKind && (ofSubtype.empty() || object->subtype == ofSubtype)) {
            found.push_back(object);
        }
    }
    return found;
}

const Object* Object::sourceOf(Text property, Text ofKind) const
{
    const auto found = std::ranges::find_if(sources, [&](const Connection& source) {
        return source.property == property && source.object->kind == ofKind;
    });
    return found == sources.end() ? nullptr : found->object;
}

File::File(const QByteArray& bytes)
{
    const bool binary = bytes.startsWith(binaryMagic);
    m_bytes = binary ? bytes : plainTextOf(bytes);
    const Text text(m_bytes.constData(), m_bytes.size());
    if (binary && text.size() >= 27) {
        version = text[22] == 1 ? qFromBigEndian<qint32>(&text[23]) : qFromLittleEndian<qint32>(&text[23]);
    } else if (!binary && text.substr(0, 1 << 16).find("FBX") == Text::npos) {
        throw Error("it is not an FBX file");
    }
    root = binary ? parseBinary(text) : parseText(text);
    readHeader();
    readSettings();
    readObjects();
    readConnections();
}

void File::readHeader()
{
    const Record& header = root["FBXHeaderExtension"];
    version = version > 0 ? version : saturated<int>(header["FBXVersion"].value().number);
    if (version < 6000 && (version > 0 || root["Model"].exists())) {
        throw Error("it is older than FBX 6, which is the first that Keyarc reads; save it again in a later version");
    }
    if (!root["Objects"].exists() || !root["Connections"].exists()) {
        failAsDamaged(root["Objects"].exists() ? "it has no list of connections" : "it has no list of objects");
    }
    version = version > 0 ? version : root["Connections"]["Connect"].exists() ? 6100 : 7400;
    const Text creator = header["Creator"].value().text;
    author = creator.starts_with("Blender") ? Author::Blender
        : creator.starts_with("Keyarc")     ? Author::Keyarc
                                            : Author::Other;
    const Record& clock = header["OtherFlags"]["TCDefinition"];
    const bool stated = header["FBXHeaderVersion"].value().integer >= 1004 && clock.exists();
    ticksPerSecond = (stated ? clock.value().integer == 127 : version < 8000) ? usualTicksPerSecond : 141'120'000;
}

void File::readSettings()
{
    settings = objectOf(root["GlobalSettings"].exists() ? root["GlobalSettings"] : root["Objects"]["GlobalSettings"]);
    const int mode = settings.choice("TimeMode", timeModeRates.size());
    const QString stated = mode == customTimeMode ? QString::number(settings.number("CustomFrameRate"), 'g', 17)
        : settings.find("TimeMode") ? QString()
                                    : QString::fromUtf8(root["Version5"]["Settings"]["FrameRate"].value().text);
    fps = parseRate(stated).value_or(timeModeRates[mode == customTimeMode ? 0 : mode]);
}

void File::readObjects()
{
    for (const Record& type : root["Definitions"].children) {
        if (const Record& defaults = type["PropertyTemplate"]; defaults.exists()) {
            m_templates[type.value().text] = {defaults.value().text, objectOf(defaults)};
        }
    }
    const int nameAt = version < 7000 ? 0 : 1;
    for (const Record& record : root["Objects"].children) {
        const auto values = record.values();
        if (values.size() <= nameAt) {
            continue;
        }
        Object& object = objects.emplace_back(objectOf(record));
        object.name = withoutClass(values[nameAt].text, root.encoding);
        object.subtype = values.value(nameAt + 1).text;
        // Cameras, lights and joints are all of one kind, and its template is for only one of them.
        if (const auto found = m_templates.find(object.kind); found != m_templates.end()
            && (object.kind != "NodeAttribute" || found->second.first.ends_with(object.subtype))) {
            object.defaults = &found->second.second;
        }
        if (version < 7000) {
            m_byName.try_emplace(values[0].text, &object);
            m_byAttributeName.try_emplace(record[instancedAttribute].value().text, &object);
        } else {
            m_byNumber.try_emplace(values[0].integer, &object);
        }
    }
}

const Object* File::named(Text name) const
{
    return m_byName.contains(name) ? m_byName.at(name) : nullptr;
}

void File::readConnections()
{
    const auto lookUp = [](const auto& map, const auto& key) {
        const auto found = map.find(key);
        return found == map.end() ? nullptr : found->second;
    };
    const auto find = [&](const Datum& id) {
        return version < 7000 ? lookUp(m_byName, id.text) : lookUp(m_byNumber, id.integer);
    };
    for (const Record& record : root["Connections"].children) {
        const auto values = record.values();
        if (values.size() < 3 || !values[0].text.starts_with('O')) {
            continue;
        }
        Object* source = find(values[1]);
        Object* destination = find(values[2]);
        Text property = values.value(3).text;
        if (!source && !values[1].text.empty()) {
            source = lookUp(m_byAttributeName, values[1].text);
            property = instancedAttribute;
        }
        if (source && destination) {
            destination->sources.push_back({source, property});
            source->destinations.push_back({destination, property});
        }
    }
}

const Object* File::attributeOf(const Object& model) const
{
    const Object* found = model.sourceOf({}, "Geometry");
    found = found ? found : model.sourceOf({}, "NodeAttribute");
    found = found ? found : model.sourceOf(instancedAttribute, "Model");
    return found || version >= 7000 ? found : &model;
}

QByteArray File::unescaped(Text text) const
{
    QByteArray bytes = QByteArrayView(text).toByteArray();
    return root.encoding == Encoding::Plain ? bytes.replace("&quot;", "\"").replace("&cr;", "\r").replace("&lf;", "\n")
                                            : bytes;
}

} // namespace keyarc::fbx
