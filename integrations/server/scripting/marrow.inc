/* Materials for entities, from the Marrow server module. The natives have the names and the
 * arguments of NextClientServerApi's, so a server can load only one of the two.
 *
 * Each returns 1, or 0 if it fails. A string has 1 to 189 bytes. What is set on an entity lasts
 * until it is freed, and comes after the rules of addons/marrow/rules.json. */
#if defined _marrow_included
    #endinput
#endif
#define _marrow_included

#pragma reqlib marrow
#if !defined AMXMODX_NOAUTOLOAD
    #pragma loadlib marrow
#endif

/* Offers a preset or an image for download. Call it in plugin_precache, with one path twice. */
native ncl_upload_file(const server_path[], const client_path[]);

/* Adds a material of a preset. Of two for the same texture, the later shows. A weapon's show on
 * the player who carries it, and on the weaponbox that holds it. */
native ncl_mat_bind(entity, const preset[], const material[]);

/* Keeps the values. Returns 0 if the material is not bound. */
native ncl_mat_unbind(entity, const preset[], const material[]);

/* Drops the entity's materials and values, and stops sending it through walls. */
native ncl_mat_clear(entity);

/* Set a value such as "uWear", for the material of one texture or for all of them. */
native ncl_mat_param(entity, const texture[], const name[], Float:value);
native ncl_mat_param_all(entity, const name[], Float:value);

/* Sends a bound entity to players who have the plugin even where a wall hides it. It draws nothing
 * by itself: set "uOutlineWidth" or "uOccludedAmount" too. */
native ncl_mat_through_walls(entity, bool:enabled = true);
