#include "app/common/scene/place_search.h"

#include "app/common/io/utf8.h"
#include "app/common/scene/landmarks.h"
#include "base/reporter.h"
#include "base/status.h"

#include <stdlib.h>

enum { CHOICES = 6, FOLDED_BYTES = 400 };

/// Leaves the letters and digits of a name, in lower case and without the accents of Latin-1.
static void fold(const char *name, char folded[FOLDED_BYTES]) {
    static const char BASES[] = "aaaaaaaceeeeiiiidnooooo ouuuuyts"
                                "aaaaaaaceeeeiiiidnooooo ouuuuyty";
    size_t length = 0;
    while (*name && length + 5 < FOLDED_BYTES) {
        const char *start = name;
        uint32_t code = utf8_next(&name);
        if (code >= 0xc0 && code <= 0xff) {
            folded[length++] = BASES[code - 0xc0];
        } else if (code < 0x80 && SDL_isalnum((int)code)) {
            folded[length++] = (char)SDL_tolower((int)code);
        } else if (code > 0xff && code != 0x2019 && (code < 0x300 || code > 0x36f)) {
            memcpy(folded + length, start, (size_t)(name - start));
            length += (size_t)(name - start);
        }
    }
    folded[length] = '\0';
}

/// Above 1 for the whole name, and above 0 for a part of it.
static double fit_of(const landmark *point, const char *wanted, scarp_vec2 near_m) {
    char own[FOLDED_BYTES];
    fold(point->name, own);
    double apart_m = hypot(point->at_m.x - near_m.x, point->at_m.z - near_m.z) + 1000;
    double standing = 0.99 - 0.98 * apart_m / (apart_m + point->dominance_m);
    return wanted[0] && strstr(own, wanted) ? standing + (strcmp(own, wanted) == 0) : 0;
}

/// Returns the fit of the first. After a whole name, parts of names are left out.
static double search_near(const scene *world, const track *route, const char *name,
                          scarp_vec2 near_m, scarp_vectors *found) {
    landmarks all = {0};
    landmarks_add_track(&all, route);
    landmarks_add_whole_map(&all, world, near_m);
    char wanted[FOLDED_BYTES];
    fold(name, wanted);
    double first = 0;
    while (found->point_count < CHOICES) {
        landmark *best = NULL;
        double most = floor(first);
        for (landmark *each = all.items; each && each < all.items + all.count; each++) {
            double fit = fit_of(each, wanted, near_m);
            best = fit > most ? each : best;
            most = fmax(most, fit);
        }
        if (!best) {
            break;
        }
        scarp_vector_point *point = &found->points[found->point_count];
        memcpy(point->name, best->name, sizeof point->name);
        found->point_count += scarp_dataset_to_degrees(world->dataset, best->at_m, &point->place);
        first = fmax(first, most);
        best->name[0] = '\0';
    }
    free(all.items);
    return first;
}

bool place_search(const scene *world, const track *route, const char *name, scarp_vec2 near_m,
                  const scarp_reporter *reporter, scarp_degrees *place, scarp_error *error) {
    scarp_vector_point choices[CHOICES];
    scarp_vectors near = {.points = choices};
    scarp_vectors far = {0};
    if (search_near(world, route, name, near_m, &near) < 1 && world->may_search) {
        scarp_degrees here = {0};
        bool has_here = scarp_dataset_to_degrees(world->dataset, near_m, &here);
        if (scarp_vectors_search(&far, name, has_here ? &here : NULL, error) != SCARP_OK &&
            near.point_count == 0) {
            return false;
        }
    }
    const scarp_vectors *found = far.point_count > 0 ? &far : &near;
    for (int i = 0; i < found->point_count; i++) {
        const scarp_vector_point *point = &found->points[i];
        report_note(reporter, "%s %s, at %.5f,%.5f%s", i == 0 ? "found" : "  or else", point->name,
                    point->place.latitude_deg, point->place.longitude_deg,
                    i == 0 && found == &far ? " (search by Nominatim, © OpenStreetMap contributors)"
                                            : "");
    }
    bool has_any = found->point_count > 0;
    *place = has_any ? found->points[0].place : *place;
    scarp_vectors_free(&far);
    bool has_names = world->may_search || route->point_count > 0 ||
                     (world->dataset && scarp_dataset_features(world->dataset));
    return has_any ||
           failed(error, SCARP_BAD_INPUT, "no place is called '%s'%s", name,
                  has_names
                      ? ""
                      : "; names come from --features and --track, and a position is LAT,LON");
}
