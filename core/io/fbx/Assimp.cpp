#include "core/io/fbx/Assimp.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/geometry/Rotation.h"
#include "core/io/Nesting.h"
#include "core/io/fbx/AssimpParts.h"
#include "core/scene/FrameRate.h"
#include "core/scene/Lens.h"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <csignal>
#include <ranges>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace keyarc {
namespace {

using namespace assimp;

/// Stores the transform as position, orientation and scale, which keys replace, or in the rest matrix if it shears.
void readTransform(Import& import, const aiNode& source, PropertyValues& values)
{
    const Affine local = affineOf(source.mTransformation);
    if (!(local.matrix().array().abs() <= limits::number).all()) {
        throw Error(QString("node \"%1\" has a transform that is not finite").arg(import.textOf(source.mName)));
    }
    const Quat turn = properTurn(local.linear());
    const Mat3 stretch = turn.conjugate() * local.linear();
    values.setNumber(Property::RotationMode, quaternionMode);
    if (stretch.isDiagonal(1e-5)) {
        values.setVector(Property::Position, local.translation());
        values.set(Property::Orientation, 0, turn.coeffs());
        values.setVector(Property::Scale, stretch.diagonal());
    } else {
        values.setRest(local);
    }
}

/// An FBX camera looks along its own X, so a child is turned to look down −Z.
void addCamera(Import& import, const aiCamera& source)
{
    const QString name = import.textOf(source.mName);
    Node camera{import.document.nextId(),        {}, name + " lens", NodeType::Camera, import.ids.value(name),
                PropertyValues(NodeType::Camera)};
    camera.values.setVector(Property::Rotation, {0, -90, 0});

    if (const double height = 2 * std::tan(source.mHorizontalFOV / 2) / source.mAspect;
        height > 0 && std::isfinite(height)) {
        camera.values.setNumber(Property::FocalLength, filmHeight / height);
    }
    import.document.nodes.emplace_back(std::move(camera));
}

void readNodes(Import& import)
{
    const aiScene& scene = import.scene;
    QSet<QString> bones;
    for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
        std::ranges::for_each(std::span(mesh->mBones, mesh->mNumBones),
                              [&](const aiBone* bone) { bones << import.textOf(bone->mName); });
    }
    std::vector<const aiNode*> sources;
    std::vector<std::pair<const aiNode*, NodeId>> waiting{{scene.mRootNode, noNode}};
    while (!waiting.empty()) {
        auto [source, parent] = waiting.back();
        waiting.pop_back();
        if (source != scene.mRootNode || source->mNumMeshes > 0 || !source->mTransformation.IsIdentity()) {
            const QString name = source->mName.length == 0 ? "Node" : import.textOf(source->mName);
            // The tip of a chain moves no vertex, and a file of motion alone has no skin.
            const bool joint = bones.contains(name) || scene.mNumMeshes == 0
                || (parent != noNode && import.document.node(parent).type == NodeType::Joint);
            const NodeType type = source->mNumMeshes > 0 ? NodeType::Mesh : (joint ? NodeType::Joint : NodeType::Empty);
            Node node{import.document.nextId(), {}, name, type, parent, PropertyValues(type)};
            readTransform(import, *source, node.values);
            import.ids[name] = parent = import.document.nodes.emplace_back(std::move(node))->id;
            sources.push_back(source);
        }
        if (std::ssize(sources) > limits::nodes) {
            throw Error(QString("has more nodes than the limit of %1").arg(limits::nodes));
        }
        for (const aiNode* child : std::span(source->mChildren, source->mNumChildren) | std::views::reverse) {
            waiting.emplace_back(child, parent);
        }
    }
    for (std::size_t index = 0; index < sources.size(); ++index) {
        if (sources[index]->mNumMeshes > 0) {
            readMesh(import, *sources[index], import.document.nodes[index].edit());
        }
    }
    std::ranges::for_each(std::span(scene.mCameras, scene.mNumCameras),
                          [&](const aiCamera* camera) { addCamera(import, *camera); });
    for (const aiLight* light : std::span(scene.mLights, scene.mNumLights)) {
        import.warnings << QString("\"%1\" is a light; only its place is read").arg(import.textOf(light->mName));
    }
    nameNodes(import.document);
    nameMaterials(import.document);
}

constexpr unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_FlipUVs;

void configure(Assimp::Importer& importer)
{
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
}

/// Assimp crashes or hangs on some damaged FBX files, and would take the open scene with it. So a child process reads
/// the file first. The child uses nothing but Assimp, since other threads may hold Qt's locks at the fork.
void rehearse(const QByteArray& bytes)
{
    const pid_t child = fork();
    if (child == 0) {
        const auto seconds = static_cast<rlim_t>(3 + bytes.size() / 500'000);
        const rlimit time{seconds, seconds};
        const rlimit noDump{};
        setrlimit(RLIMIT_CPU, &time);
        setrlimit(RLIMIT_CORE, &noDump);
        std::ranges::for_each(std::array{SIGSEGV, SIGBUS, SIGABRT, SIGFPE},
                              [](int number) { std::signal(number, SIG_DFL); });
        close(STDERR_FILENO);
        Assimp::Importer importer;
        configure(importer);
        importer.ReadFileFromMemory(bytes.data(), bytes.size(), steps, "fbx");
        importer.FreeScene();
        _exit(0);
    }
    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {}
    if (status != 0) {
        throw Error(WTERMSIG(status) == SIGKILL ? "it is damaged: reading it does not end"
                                                : "it is damaged: its parts do not fit together");
    }
}

} // namespace

Loaded readFbx(const QByteArray& bytes, const QString& folder)
{
    if (!bytes.startsWith("Kaydara FBX Binary")) {
        requireShallow(bytes);
    }
    rehearse(bytes);
    Assimp::Importer importer;
    configure(importer);
    const aiScene* scene = importer.ReadFileFromMemory(bytes.data(), bytes.size(), steps, "fbx");
    if (!scene || !scene->mRootNode) {
        const QString cause = QString::fromUtf8(importer.GetErrorString()).simplified().left(300);
        throw Error(cause.contains("old format version")
                        ? "it is FBX 6 or older, which cannot be read; save it again as FBX 2011 or later"
                        : "it is damaged or cut short (" + cause + ')');
    }
    Import import{*scene, folder};
    readNodes(import);
    if (import.document.nodes.empty()) {
        throw Error("it holds no objects");
    }
    readTakes(import);
    chooseAngleOrders(import.document);
    import.warnings.removeDuplicates();
    return {std::move(import.document), import.warnings, {}, import.files.found(), import.decode.notes()};
}

} // namespace keyarc
