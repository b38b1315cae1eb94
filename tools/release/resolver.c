/*
 * Linked into the static Linux programs alone. A static glibc would otherwise load the name
 * services that the machine's nsswitch.conf lists, which were built for another glibc and can crash
 * it.
 */
#ifdef __linux__
#include <nss.h>

__attribute__((constructor)) static void use_built_in_name_services(void) {
    __nss_configure_lookup("hosts", "files dns");
}
#endif
