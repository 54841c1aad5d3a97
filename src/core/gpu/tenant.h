/* Something outside the renderer that keeps GL objects on its device, such as a preview. */
#ifndef MRW_GPU_TENANT_H
#define MRW_GPU_TENANT_H

#include "core/gpu/device.h"

typedef struct mrw_tenant mrw_tenant;

struct mrw_tenant {
    /* Deletes every object through mrw_device_delete. The tenant stays, and may make new ones. */
    void (*release)(mrw_tenant *tenant, mrw_device *device);
    mrw_tenant *next;
};

void mrw_tenant_join(mrw_tenant *tenant, mrw_device *device);
void mrw_tenant_leave(mrw_tenant *tenant, mrw_device *device);

/* At a disconnect, a change or loss of the context, and shutdown. */
void mrw_tenants_release(mrw_device *device);

#endif
