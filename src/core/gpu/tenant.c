#include "core/gpu/tenant.h"

void mrw_tenant_join(mrw_tenant *tenant, mrw_device *device)
{
    tenant->next = device->tenants;
    device->tenants = tenant;
}

void mrw_tenant_leave(mrw_tenant *tenant, mrw_device *device)
{
    mrw_tenant **link = &device->tenants;
    while (*link && *link != tenant)
        link = &(*link)->next;
    if (*link)
        *link = tenant->next;
}

void mrw_tenants_release(mrw_device *device)
{
    for (mrw_tenant *tenant = device->tenants; tenant; tenant = tenant->next)
        tenant->release(tenant, device);
}
