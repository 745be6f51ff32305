#include "vehicle.h"

#include <ode/ode.h>
#include <stdlib.h>

/// ODE's height field is a patch of the terrain's finest level, which follows the truck.
enum { PATCH_CELLS = 64, PATCH_TEXELS = PATCH_CELLS + 1, MOST_CONTACTS = 4 };

#define TOP_SPEED_M_S 11.0
#define TORQUE_N_M 520.0
#define LOCK_RAD 0.55
#define SPRING_N_M 30000.0
#define DAMPER_N_S_M 2800.0

struct vehicle {
    const level *world;
    dWorldID physics;
    dJointGroupID contacts;
    dGeomID parts[WHEELS + 1]; ///< The wheels, front ones first, and the chassis.
    dJointID axles[WHEELS];
    dGeomID ground, obstacle;
    dHeightfieldDataID patch;
    float heights_m[PATCH_TEXELS * PATCH_TEXELS];
};

static scarp_vec3 position_of(dGeomID geom) {
    const dReal *at = dGeomGetPosition(geom);
    return vec(at[0], at[1], at[2]);
}

static void move_patch(vehicle *truck, scarp_vec3 centre_m) {
    const scarp_source *source = scarp_terrain_source(truck->world->terrain);
    double texel_m = scarp_source_spacing_m(source, source->finest_level).x;
    scarp_texel centre = {llround(centre_m.x / texel_m), llround(centre_m.z / texel_m)};
    scarp_texel min = {centre.x - PATCH_CELLS / 2, centre.z - PATCH_CELLS / 2};
    scarp_terrain_read(truck->world->terrain, source->finest_level,
                       (scarp_box){min, {min.x + PATCH_TEXELS, min.z + PATCH_TEXELS}},
                       truck->heights_m, NULL);
    for (int i = 0; i < PATCH_TEXELS * PATCH_TEXELS; i++) {
        if (isnan(truck->heights_m[i])) { // ODE knows no holes.
            truck->heights_m[i] = (float)truck->world->cave_m.y;
        }
    }
    dGeomHeightfieldDataBuildSingle(truck->patch, truck->heights_m, false, PATCH_CELLS * texel_m,
                                    PATCH_CELLS * texel_m, PATCH_TEXELS, PATCH_TEXELS, 1, 0, 2,
                                    false);
    truck->ground = truck->ground ? truck->ground : dCreateHeightfield(NULL, truck->patch, true);
    dGeomSetPosition(truck->ground, (double)centre.x * texel_m, 0, (double)centre.z * texel_m);
}

static dBodyID add_body(vehicle *truck, dGeomID geom, const dMass *mass, scarp_vec3 at_m,
                        double yaw_deg) {
    dBodyID body = dBodyCreate(truck->physics);
    dMatrix3 rotation;
    dRFromAxisAndAngle(rotation, 0, -1, 0, yaw_deg * RADIANS_PER_DEG);
    dBodySetRotation(body, rotation);
    dBodySetPosition(body, at_m.x, at_m.y, at_m.z);
    dBodySetMass(body, mass);
    dGeomSetBody(geom, body);
    return body;
}

static void add_wheel(vehicle *truck, int index, dBodyID chassis, double yaw_deg) {
    scarp_vec3 offset_m = vec(index % 2 ? 0.85 : -0.85, -0.42, index < 2 ? -1.2 : 1.15);
    scarp_vec3 hub_m = moved(position_of(truck->parts[WHEELS]), turned(offset_m, yaw_deg), 1);
    scarp_vec3 axle = turned(vec(1, 0, 0), yaw_deg);
    dMass mass;
    dMassSetSphereTotal(&mass, 40, WHEEL_RADIUS_M);
    truck->parts[index] = dCreateSphere(NULL, WHEEL_RADIUS_M);
    dJointID joint = truck->axles[index] = dJointCreateHinge2(truck->physics, NULL);
    dJointAttach(joint, chassis, add_body(truck, truck->parts[index], &mass, hub_m, yaw_deg));
    dJointSetHinge2Anchor(joint, hub_m.x, hub_m.y, hub_m.z);
    dJointSetHinge2Axes(joint, (dVector3){0, 1, 0}, (dVector3){axle.x, axle.y, axle.z});
    dJointSetHinge2Param(joint, dParamFMax, 1e4);
    dJointSetHinge2Param(joint, dParamFMax2, TORQUE_N_M);
}

vehicle *vehicle_create(const level *world, scarp_vec3 ground_m, double yaw_deg) {
    vehicle *truck = calloc(1, sizeof *truck);
    if (!truck) {
        return NULL;
    }
    dInitODE();
    truck->world = world;
    truck->physics = dWorldCreate();
    dWorldSetGravity(truck->physics, 0, -9.81, 0);
    truck->contacts = dJointGroupCreate(0);
    truck->obstacle = dCreateCapsule(NULL, 1, 1);
    dMatrix3 upright;
    dRFromZAxis(upright, 0, 1, 0);
    dGeomSetRotation(truck->obstacle, upright);
    truck->patch = dGeomHeightfieldDataCreate();
    move_patch(truck, ground_m);

    scarp_vec3 size_m = moved(CHASSIS_M, CHASSIS_M, 1);
    dMass mass;
    dMassSetBoxTotal(&mass, 900, size_m.x, size_m.y, size_m.z);
    truck->parts[WHEELS] = dCreateBox(NULL, size_m.x, size_m.y, size_m.z);
    dBodyID chassis =
        add_body(truck, truck->parts[WHEELS], &mass, moved(ground_m, vec(0, 0.95, 0), 1), yaw_deg);
    for (int i = 0; i < WHEELS; i++) {
        add_wheel(truck, i, chassis, yaw_deg);
    }
    return truck;
}

void vehicle_destroy(vehicle *truck) {
    if (!truck) {
        return;
    }
    for (int i = 0; i <= WHEELS; i++) {
        dGeomDestroy(truck->parts[i]);
    }
    dGeomDestroy(truck->obstacle);
    dGeomDestroy(truck->ground);
    dGeomHeightfieldDataDestroy(truck->patch);
    dJointGroupDestroy(truck->contacts);
    dWorldDestroy(truck->physics);
    dCloseODE();
    free(truck);
}

// Adds contact joints between the truck and something fixed, and returns whether there are any.
static bool collide(vehicle *truck, dGeomID fixed, double friction) {
    bool touches = false;
    for (int part = 0; part <= WHEELS; part++) {
        dContactGeom found[MOST_CONTACTS];
        int count = dCollide(truck->parts[part], fixed, MOST_CONTACTS, found, sizeof *found);
        for (int i = 0; i < count; i++) {
            dContact contact = {.surface = {.mode = dContactApprox1 | dContactSoftCFM,
                                            .mu = friction,
                                            .soft_cfm = 1e-5},
                                .geom = found[i]};
            dJointAttach(dJointCreateContact(truck->physics, truck->contacts, &contact),
                         dGeomGetBody(truck->parts[part]), NULL);
            touches = true;
        }
    }
    return touches;
}

// One capsule stands in for each obstacle in turn. Returns whether the truck touches a tree.
static bool collide_with_obstacles(vehicle *truck, scarp_vec3 near_m) {
    scarp_scatter_item items[MOST_OBSTACLES];
    int count = level_obstacles(truck->world, near_m, items);
    bool hits_tree = false;
    for (const scarp_scatter_item *own = items; own < items + count; own++) {
        if (own->kind != SCARP_SCATTER_BUSH) {
            dGeomCapsuleSetParams(truck->obstacle, own->radius_m, own->height_m);
            dGeomSetPosition(truck->obstacle, own->foot_m.x,
                             own->foot_m.y + own->height_m / 2 - own->radius_m, own->foot_m.z);
            hits_tree |= collide(truck, truck->obstacle, 0.3) && own->kind != SCARP_SCATTER_STONE;
        }
    }
    return hits_tree;
}

bool vehicle_step(vehicle *truck, double throttle, double steering, double dt_s) {
    for (int i = 0; i < WHEELS; i++) {
        dJointID axle = truck->axles[i];
        double wanted_rad = i < 2 ? LOCK_RAD * steering : 0;
        dJointSetHinge2Param(axle, dParamVel, 8 * (wanted_rad - dJointGetHinge2Angle1(axle)));
        dJointSetHinge2Param(axle, dParamVel2, throttle * TOP_SPEED_M_S / WHEEL_RADIUS_M);
        // A spring and a damper, in the terms of ODE's solver.
        double softness = 1 / (dt_s * SPRING_N_M + DAMPER_N_S_M);
        dJointSetHinge2Param(axle, dParamSuspensionERP, dt_s * SPRING_N_M * softness);
        dJointSetHinge2Param(axle, dParamSuspensionCFM, softness);
    }
    scarp_vec3 at_m = position_of(truck->parts[WHEELS]);
    if (map_distance(at_m, position_of(truck->ground)) > 4) {
        move_patch(truck, at_m);
    }
    collide(truck, truck->ground, 0.9);
    bool hits_tree = collide_with_obstacles(truck, at_m);
    dWorldQuickStep(truck->physics, dt_s);
    dJointGroupEmpty(truck->contacts);
    return hits_tree;
}

static pose pose_of(dGeomID geom) {
    const dReal *rows = dGeomGetRotation(geom);
    return (pose){position_of(geom), vec(rows[0], rows[4], rows[8]), vec(rows[1], rows[5], rows[9]),
                  vec(rows[2], rows[6], rows[10])};
}

pose vehicle_chassis(const vehicle *truck) {
    return pose_of(truck->parts[WHEELS]);
}

pose vehicle_wheel(const vehicle *truck, int index) {
    return pose_of(truck->parts[index]);
}
