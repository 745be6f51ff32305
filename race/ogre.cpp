// OGRE's Terrain component at its cheapest: one layer, lit per pixel from its normal map.
// DETAIL is OGRE's maximum pixel error.
#include "harness.h"

#include <Ogre.h>
#include <OgreTerrainGroup.h>
#include <OgreTerrainMaterialGeneratorA.h>

#include <thread>

using namespace Ogre;

/// In samples a side. A page of 4097 draws wrong heights at its coarse levels.
constexpr int LARGEST_PAGE = 1025;

static void make_solid_texture(const char *name, ColourValue colour) {
    Image image(PF_BYTE_RGBA, 1, 1);
    image.setColourAt(colour, 0, 0, 0);
    TextureManager::getSingleton().loadImage(name, RGN_DEFAULT, image, TEX_TYPE_2D, 0);
}

static void set_cheapest_material(TerrainGlobalOptions &options) {
    auto *profile = static_cast<TerrainMaterialGeneratorA::SM2Profile *>(
        options.getDefaultMaterialGenerator()->getActiveProfile());
    profile->setLayerNormalMappingEnabled(false);
    profile->setLayerParallaxMappingEnabled(false);
    profile->setLayerSpecularMappingEnabled(false);
    profile->setLightmapEnabled(false);
    profile->setCompositeMapEnabled(false);
    profile->setReceiveDynamicShadowsEnabled(false);
    make_solid_texture("ground", ColourValue(0.55F, 0.6F, 0.4F, 0));
    make_solid_texture("flat", ColourValue(0.5F, 0.5F, 1, 0.5F));
}

/// OGRE counts pages and rows from the south-west.
static void define_pages(const Run &run, TerrainGroup &group, int pages) {
    const int page_size = group.getTerrainSize();
    const float side_m = group.getTerrainWorldSize();
    group.setOrigin(Vector3(side_m / 2, 0, (float(pages) - 0.5F) * side_m));
    Terrain::ImportData &import = group.getDefaultImportSettings();
    import.minBatchSize = 17;
    import.maxBatchSize = 65;
    import.layerList.resize(1);
    import.layerList[0].worldSize = 100;
    import.layerList[0].textureNames = {"ground", "flat"};
    std::vector<float> page(size_t(page_size) * page_size);
    for (int i = 0; i < pages * pages; i++) {
        const int col = i % pages * (page_size - 1);
        const int south_row = run.size - 1 - i / pages * (page_size - 1);
        for (int row = 0; row < page_size; row++) {
            std::copy_n(&run.heights_m[size_t(south_row - row) * run.size + col], page_size,
                        &page[size_t(row) * page_size]);
        }
        group.defineTerrain(i % pages, i / pages, page.data());
    }
}

static bool is_loaded(const TerrainGroup &group, int pages) {
    bool loaded = true;
    for (int i = 0; i < pages * pages; i++) {
        const Terrain *terrain = group.getTerrain(i % pages, i / pages);
        if (terrain && terrain->isLoaded()) {
            terrain->getMaterial(); // Asks for the normal map.
        } else {
            loaded = false;
        }
    }
    return loaded && !group.isDerivedDataUpdateInProgress();
}

static void load_pages(const Run &run, TerrainGroup &group) {
    const int pages = (run.size - 1) / (group.getTerrainSize() - 1);
    define_pages(run, group, pages);
    group.loadAllTerrains(false);
    do {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        Root::getSingleton().getWorkQueue()->processResponses();
        if (wall_ms() - run.start_ms > 300e3) {
            fail("the terrain did not load in 5 minutes");
        }
    } while (!is_loaded(group, pages));
    group.freeTemporaryResources();
}

static void start_engine(Root &root) {
    root.loadPlugin(PLUGIN_DIR "/RenderSystem_GL3Plus");
    root.setRenderSystem(root.getAvailableRenderers().at(0));
    root.initialise(false);
    const NameValuePairList hidden = {{"hidden", "true"}, {"vsync", "false"}};
    root.createRenderWindow("race", 16, 16, false, &hidden)->setAutoUpdated(false);
    auto &resources = ResourceGroupManager::getSingleton();
    for (const char *folder : {"Terrain", "ShadowVolume", "RTShaderLib/GLSL"}) {
        resources.addResourceLocation(std::string(MEDIA_DIR "/") + folder, "FileSystem",
                                      RGN_INTERNAL);
    }
    resources.initialiseAllResourceGroups();
}

static void add_sun(SceneManager *scene) {
    scene->setAmbientLight(ColourValue(0.25F, 0.25F, 0.25F));
    Light *sun = scene->createLight();
    sun->setType(Light::LT_DIRECTIONAL);
    SceneNode *node = scene->getRootSceneNode()->createChildSceneNode();
    node->attachObject(sun);
    node->setDirection(Vector3(0.6F, -0.6F, -0.5F).normalisedCopy());
}

[[noreturn]] static void race(const Run &run) {
    LogManager logs;
    logs.createLog("", true, false, true);
    Root root("", "", "");
    start_engine(root);
    SceneManager *scene = root.createSceneManager();
    add_sun(scene);

    Camera *camera = scene->createCamera("eye");
    camera->setFOVy(Degree(FOV_DEG));
    camera->setAspectRatio(float(run.width_px) / float(run.height_px));
    camera->setNearClipDistance(NEAR_M);
    camera->setFarClipDistance(run.far_m);
    SceneNode *eye = scene->getRootSceneNode()->createChildSceneNode();
    eye->attachObject(camera);
    const TexturePtr picture = TextureManager::getSingleton().createManual(
        "frame", RGN_DEFAULT, TEX_TYPE_2D, run.width_px, run.height_px, 0, PF_BYTE_RGBA,
        TU_RENDERTARGET);
    RenderTarget *target = picture->getBuffer()->getRenderTarget();
    target->addViewport(camera);

    TerrainGlobalOptions options;
    options.setMaxPixelError(run.detail);
    options.setSkirtSize(100);
    set_cheapest_material(options);
    const int page_size = std::min(run.size, LARGEST_PAGE);
    TerrainGroup group(scene, Terrain::ALIGN_X_Z, page_size, float(page_size - 1) * run.spacing_m);
    load_pages(run, group);

    run.fly([&](const Waypoint &pose) {
        eye->setPosition(pose.x, pose.y, pose.z);
        eye->setOrientation(Quaternion(Degree(-pose.yaw_deg), Vector3::UNIT_Y) *
                            Quaternion(Degree(pose.pitch_deg), Vector3::UNIT_X));
        root.renderOneFrame(1.0F / 60);
    });
    GLuint framebuffer = 0;
    target->getCustomAttribute("GL_FBOID", &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    run.finish(true);
}

int main(int argc, char **argv) {
    try {
        race(Run(argc, argv));
    } catch (const std::exception &error) {
        fail(error.what());
    }
}
