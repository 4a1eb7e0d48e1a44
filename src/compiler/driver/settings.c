#include "compiler/driver/settings.h"
#include "base/setting.h"
#include "compiler/recipe/choices.h"
#include "compiler/support/containers.h"
#include "compiler/target/target.h"

#include <pthread.h>
#include <sys/param.h>

static struct settings settings;

static uint8_t read_size(const char *text, char **end)
{
    unsigned long size = strtoul(text, end, 10);
    return MIN(size, UINT8_MAX);
}

/* LANES, or LANESxVECTORSxROWS. */
static struct choices read_tile(const char *text)
{
    char *end;
    struct choices lanes = { .lanes = read_size(text, &end) }, tile = lanes;
    tile.vectors = *end == 'x' ? read_size(end + 1, &end) : 0;
    tile.rows = *end == 'x' ? read_size(end + 1, &end) : 1;
    if (tile.lanes && tile.vectors && tile.rows && is_valid_tile(tile))
        return tile;
    return is_valid_tile(lanes) ? lanes : (struct choices){ 0 };
}

static void read_settings(void)
{
    static const char *const policies[] = { [WHEN_HOT] = "hot", "never", "always", "shuffle" };
    const char *policy = getenv("CHARCL_SPECIALIZE"), *width = getenv("CHARCL_WIDTH");
    FOR(i, COUNT(policies))
        if (policy && strcmp(policy, policies[i]) == 0)
            settings.policy = i;
    if (width)
        settings.choices = read_tile(width);
    settings.warp = setting_warp();
    settings.reports = setting_is_on("CHARCL_REPORT");
    if ((settings.checks = setting_is_on("CHARCL_CHECK")))
        settings.policy = NEVER;
}

const struct settings *settings_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}

void settings_apply(struct recipe *recipe)
{
    struct choices forced = settings_get()->choices;
    recipe->checked = settings.checks;
    recipe->choices = recipe->tuned ? forced : (struct choices){ .lanes = settings.checks ? 1 : forced.lanes };
}

uint32_t settings_sub_group_size(uint32_t required)
{
    uint32_t forced = settings_get()->warp ? settings.warp : settings.choices.lanes;
    return required ? required : forced ? forced : target_get()->vector_bits / 32;
}
