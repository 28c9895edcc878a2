// Mesa keeps a few allocations in its globals. Once it is unloaded LeakSanitizer takes them for leaks, and cannot name
// their owner for a suppression. With drivers left loaded, every leak that it reports is a real one.
extern "C" int dlclose(void* /*library*/) noexcept { return 0; }
