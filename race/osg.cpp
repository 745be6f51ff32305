// OpenSceneGraph's osgTerrain, lit per vertex. It has no level of detail of its own, so its
// skirted tiles go into an osg::LOD quadtree, all built up front. DETAIL is the distance, in
// tile radii, at which a tile splits.
#include "harness.h"

#include <osg/CullFace>
#include <osg/LOD>
#include <osgTerrain/GeometryTechnique>
#include <osgTerrain/Terrain>
#include <osgViewer/Viewer>

/// On a tile's side. 16 and 32 are no faster at equal error.
constexpr int CELLS = 64;

/// OSG is z-up, and its y axis points north.
static osg::Node *make_tile(const Run &run, int col, int row, int step) {
    auto *field = new osg::HeightField;
    field->allocate(CELLS + 1, CELLS + 1);
    field->setSkirtHeight(30 + float(step) * run.spacing_m);
    for (int r = 0; r <= CELLS; r++) {
        for (int c = 0; c <= CELLS; c++) {
            field->setHeight(c, CELLS - r, run.height_m(col + c * step, row + r * step));
        }
    }
    const double spacing_m = run.spacing_m;
    auto *place = new osgTerrain::Locator;
    place->setCoordinateSystemType(osgTerrain::Locator::PROJECTED);
    place->setTransformAsExtents(col * spacing_m, -(row + CELLS * step) * spacing_m,
                                 (col + CELLS * step) * spacing_m, -row * spacing_m);
    auto *layer = new osgTerrain::HeightFieldLayer(field);
    layer->setLocator(place);
    auto *tile = new osgTerrain::TerrainTile;
    tile->setLocator(place);
    tile->setElevationLayer(layer);
    tile->setTerrainTechnique(new osgTerrain::GeometryTechnique);
    return tile;
}

static osg::Node *make_quadtree(const Run &run, int col, int row, int step) {
    if (step == 1) {
        return make_tile(run, col, row, step);
    }
    auto *children = new osg::Group;
    const int half = CELLS / 2 * step;
    for (int i = 0; i < 4; i++) {
        children->addChild(make_quadtree(run, col + i % 2 * half, row + i / 2 * half, step / 2));
    }
    const float split_m = run.detail * float(CELLS * step) * run.spacing_m * float(M_SQRT1_2);
    auto *lod = new osg::LOD;
    lod->addChild(make_tile(run, col, row, step), split_m, 1e9);
    lod->addChild(children, 0, split_m);
    return lod;
}

int main(int argc, char **argv) {
    const Run run(argc, argv);
    auto *terrain = new osgTerrain::Terrain;
    terrain->addChild(make_quadtree(run, 0, 0, (run.size - 1) / CELLS));
    terrain->getOrCreateStateSet()->setAttributeAndModes(new osg::CullFace);

    run.open_context(false);
    osgViewer::Viewer viewer;
    viewer.setThreadingModel(osgViewer::Viewer::SingleThreaded);
    viewer.setReleaseContextAtEndOfFrameHint(false);
    osg::Camera *camera = viewer.getCamera();
    viewer.setUpViewerAsEmbeddedInWindow(0, 0, run.width_px, run.height_px);
    camera->setComputeNearFarMode(osg::Camera::DO_NOT_COMPUTE_NEAR_FAR);
    camera->setProjectionMatrixAsPerspective(FOV_DEG, double(run.width_px) / run.height_px, NEAR_M,
                                             run.far_m);
    viewer.setLightingMode(osg::View::SKY_LIGHT);
    viewer.getLight()->setPosition(osg::Vec4(-0.6F, -0.5F, 0.6F, 0));
    viewer.setSceneData(terrain);
    viewer.realize();

    run.fly([&](const Waypoint &pose) {
        const double yaw = pose.yaw_deg * RADIANS_PER_DEGREE;
        const double pitch = pose.pitch_deg * RADIANS_PER_DEGREE;
        const osg::Vec3d eye(pose.x, -pose.z, pose.y);
        const osg::Vec3d ahead(sin(yaw) * cos(pitch), cos(yaw) * cos(pitch), sin(pitch));
        camera->setViewMatrixAsLookAt(eye, eye + ahead, osg::Z_AXIS);
        viewer.frame();
    });
    run.finish(false);
}
