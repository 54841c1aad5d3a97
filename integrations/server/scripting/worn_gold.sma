/* Every AK-47 is gold, and wears as it is fired. The wear stays with the rifle when it is dropped. */
#include <amxmodx>
#include <fakemeta>
#include <hamsandwich>
#include <marrow>

new const PRESET[] = "materials/gold.mat";

public plugin_precache()
{
    ncl_upload_file(PRESET, PRESET);
    /* The map's own rifles spawn before plugin_init. */
    RegisterHam(Ham_Spawn, "weapon_ak47", "on_spawn", 1);
}

public plugin_init()
{
    register_plugin("Worn gold", "1", "The Marrow project");
    RegisterHam(Ham_Weapon_PrimaryAttack, "weapon_ak47", "on_shot", 1);
}

public on_spawn(rifle)
{
    ncl_mat_bind(rifle, PRESET, "gold");
}

public on_shot(rifle)
{
    new Float:wear;
    pev(rifle, pev_fuser4, wear);
    wear = floatmin(wear + 0.005, 0.8);
    set_pev(rifle, pev_fuser4, wear);
    ncl_mat_param_all(rifle, "uWear", wear);
}
