/* For test programs that only start poolscope-cli. GLib leaks each test's isolated directories on
 * purpose, so LeakSanitizer checks their children and not them. */

int __lsan_is_turned_off (void);

int
__lsan_is_turned_off (void)
{
  return 1;
}
