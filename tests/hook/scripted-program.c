/* A GL program that does what its arguments say, one word at a time. Frame N is cleared to red N / 255, and
 * its right half is then painted green. */

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wayland-egl.h>

#define SIZE 16

static char **words;
static int frame = 1;

static EGLDisplay egl_display;
static EGLConfig egl_config;
static EGLSurface egl_surface;
static EGLContext egl_context;
static Display *x_display;
static Window x_window, first_window;

/* Mesa leaks when it is unloaded, and a forked child has lost the threads that held memory. */
static int leaks_are_expected;

__attribute__ ((visibility ("default"))) int __lsan_is_turned_off (void);

int
__lsan_is_turned_off (void)
{
  return leaks_are_expected;
}

static void
require (int condition, const char *what)
{
  if (condition)
    return;
  fprintf (stderr, "%s failed\n", what);
  _exit (99);
}

static void
open_egl_on (EGLenum platform, void *native, struct wl_egl_window *window)
{
  const EGLint wanted[] = { EGL_SURFACE_TYPE,
                            window != NULL ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
                            EGL_RENDERABLE_TYPE,
                            EGL_OPENGL_BIT,
                            EGL_RED_SIZE,
                            8,
                            EGL_ALPHA_SIZE,
                            8,
                            EGL_NONE };
  static const EGLint size[] = { EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE };
  EGLint n_configs;

  egl_display = eglGetPlatformDisplay (platform, native, NULL);
  require (eglInitialize (egl_display, NULL, NULL) && eglBindAPI (EGL_OPENGL_API), "eglInitialize");
  require (eglChooseConfig (egl_display, wanted, &egl_config, 1, &n_configs), "eglChooseConfig");
  egl_surface = window != NULL ? eglCreatePlatformWindowSurface (egl_display, egl_config, window, NULL)
                               : eglCreatePbufferSurface (egl_display, egl_config, size);
  egl_context = eglCreateContext (egl_display, egl_config, NULL, NULL);
  require (eglMakeCurrent (egl_display, egl_surface, egl_surface, egl_context), "eglMakeCurrent");
}

static void
open_egl (void)
{
  open_egl_on (EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

static void
open_egl_device (void)
{
  PFNEGLQUERYDEVICESEXTPROC query = (void *) eglGetProcAddress ("eglQueryDevicesEXT");
  EGLDeviceEXT devices[16];
  EGLint count = 0;

  /* Mesa lists its software device last. */
  require (query (16, devices, &count) && count > 0, "eglQueryDevicesEXT");
  open_egl_on (EGL_PLATFORM_DEVICE_EXT, devices[count - 1], NULL);
}

static void
on_global (
    void *compositor, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
  if (strcmp (interface, wl_compositor_interface.name) == 0)
    *(void **) compositor = wl_registry_bind (registry, name, &wl_compositor_interface, 1);
}

/* A surface with no role is never shown, so it must not wait for the screen. */
static void
open_wayland (void)
{
  static const struct wl_registry_listener listener = { on_global };
  static struct wl_compositor *compositor;
  struct wl_display *display = wl_display_connect (NULL);

  require (display != NULL, "wl_display_connect");
  wl_registry_add_listener (wl_display_get_registry (display), &listener, &compositor);
  wl_display_roundtrip (display);
  open_egl_on (EGL_PLATFORM_WAYLAND_KHR, display,
               wl_egl_window_create (wl_compositor_create_surface (compositor), SIZE, SIZE));
  eglSwapInterval (egl_display, 0);
}

static void
open_glx (void)
{
  int wanted[] = { GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None };
  XSetWindowAttributes attributes = { 0 };
  XVisualInfo *visual;
  Window root;

  first_window = x_window;
  x_display = x_display != NULL ? x_display : XOpenDisplay (NULL);
  require (x_display != NULL, "XOpenDisplay");
  root = DefaultRootWindow (x_display);
  visual = glXChooseVisual (x_display, DefaultScreen (x_display), wanted);
  attributes.colormap = XCreateColormap (x_display, root, visual->visual, AllocNone);
  x_window = XCreateWindow (x_display, root, 0, 0, SIZE, SIZE, 0, visual->depth, InputOutput, visual->visual,
                            CWColormap | CWBorderPixel, &attributes);
  XStoreName (x_display, x_window, "scripted");
  XMapWindow (x_display, x_window);
  require (glXMakeCurrent (x_display, x_window, glXCreateContext (x_display, visual, NULL, True)),
           "glXMakeCurrent");
  XFree (visual);
}

static void
draw (void)
{
  glClearColor (frame++ % 256 / 255.0f, 0, 0, 1);
  glClear (GL_COLOR_BUFFER_BIT);
  glColor3f (0, 1, 0);
  glBegin (GL_QUADS);
  glVertex2i (0, -1);
  glVertex2i (1, -1);
  glVertex2i (1, 1);
  glVertex2i (0, 1);
  glEnd ();
  glFlush ();
}

static void
swap (void)
{
  if (x_display != NULL)
    glXSwapBuffers (x_display, x_window);
  else
    eglSwapBuffers (egl_display, egl_surface);
}

static void
swap_with_damage (void)
{
  PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC function = (void *) eglGetProcAddress ("eglSwapBuffersWithDamageKHR");

  function (egl_display, egl_surface, NULL, 0);
}

/* What GLFW does to a new context, but for its swap. */
static void
greet (void)
{
  glGetString (GL_VERSION);
  glClear (GL_COLOR_BUFFER_BIT);
}

static void
draw_and_swap (void)
{
  draw ();
  swap ();
}

static void
print_pixels (void)
{
  unsigned char left[4], right[4];
  GLenum error;

  glReadPixels (0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, left);
  glReadPixels (SIZE - 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, right);
  errno = EDOM;
  error = glGetError ();
  printf ("red %d green %d error %#x errno %d\n", left[0], right[1], error, errno);
}

static void
expect_pixels (void)
{
  unsigned char row[SIZE][4];

  glReadPixels (0, 0, SIZE, 1, GL_RGBA, GL_UNSIGNED_BYTE, row);
  require (row[0][0] == frame - 1 && row[SIZE - 1][1] == 255 && glGetError () == GL_NO_ERROR, "drawing");
}

static void
make_error (void)
{
  glEnable (GL_TRIANGLES);
}

/* The same with the hook as without, if none of its threads would take a signal and it has changed none. */
static void
print_signals (void)
{
  DIR *threads = opendir ("/proc/self/task");
  struct sigaction action;
  sigset_t mask;
  int n_open = 0;

  for (struct dirent *entry; (entry = readdir (threads)) != NULL;)
    {
      char path[512], line[256];
      FILE *status;

      snprintf (path, sizeof path, "/proc/self/task/%s/status", entry->d_name);
      status = entry->d_name[0] != '.' ? fopen (path, "r") : NULL;
      while (status != NULL && fgets (line, sizeof line, status) != NULL)
        if (strncmp (line, "SigBlk:", 7) == 0)
          n_open += !(strtoull (line + 7, NULL, 16) & 1u << (SIGUSR1 - 1));
      if (status != NULL)
        fclose (status);
    }
  closedir (threads);

  sigaction (SIGPIPE, NULL, &action);
  pthread_sigmask (SIG_SETMASK, NULL, &mask);
  printf ("open threads %d, SIGPIPE ignored %d, blocked %d\n", n_open, action.sa_handler == SIG_IGN,
          !sigisemptyset (&mask));
}

static void
release (void)
{
  eglMakeCurrent (egl_display, NULL, NULL, NULL);
}

static void
destroy_context (void)
{
  eglDestroyContext (egl_display, egl_context);
}

static void
terminate (void)
{
  leaks_are_expected = 1;
  eglTerminate (egl_display);
}

static void
destroy_window (void)
{
  XDestroyWindow (x_display, x_window);
  XSync (x_display, False);
}

static void
close_display (void)
{
  leaks_are_expected = 1;
  XCloseDisplay (x_display);
}

static void
animate (void)
{
  for (;; usleep (2000))
    draw_and_swap ();
}

static void
draw_without_swaps (void)
{
  for (;; usleep (2000))
    draw ();
}

static void
touch (void)
{
  FILE *file = fopen (*words++, "w");

  require (file != NULL, "touch");
  fclose (file);
}

static void
print_pid (void)
{
  printf ("pid %d\n", getpid ());
}

static void
fork_and_exit (void)
{
  pid_t child = fork ();
  int status;

  leaks_are_expected |= child == 0;

  /* exit () runs the hook's handlers. */
  if (child == 0)
    exit (7);
  waitpid (child, &status, 0);
  printf ("child %d\n", WEXITSTATUS (status));
}

static void
quit (void)
{
  _exit (0);
}

static void
daemonize (void)
{
  if (fork () != 0)
    _exit (0);
  setsid ();
  usleep (50000);
}

static void
exec_self (void)
{
  execv ("/proc/self/exe", words - 1);
}

static void
ignore_term (void)
{
  signal (SIGTERM, SIG_IGN);
}

static void
crash (void)
{
  prctl (PR_SET_DUMPABLE, 0);
  signal (SIGSEGV, SIG_DFL);
  raise (SIGSEGV);
}

static void
wait_for_ever (void)
{
  for (;;)
    pause ();
}

static void *
use_shared_context (void *data)
{
  EGLContext context;

  eglBindAPI (EGL_OPENGL_API);
  context = eglCreateContext (egl_display, egl_config, egl_context, NULL);
  require (eglMakeCurrent (egl_display, NULL, NULL, context), "eglMakeCurrent");
  for (int i = 0; i < 50; i++)
    {
      GLsync fence = glFenceSync (GL_SYNC_GPU_COMMANDS_COMPLETE, 0);

      glClientWaitSync (fence, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED);
      glDeleteSync (fence);
    }
  eglReleaseThread ();
  eglDestroyContext (egl_display, context);
  return NULL;
}

static void
draw_beside_threads (void)
{
  pthread_t threads[3];

  for (int i = 0; i < 3; i++)
    pthread_create (&threads[i], NULL, use_shared_context, NULL);
  draw ();
  for (int i = 0; i < 3; i++)
    pthread_join (threads[i], NULL);
}

static void *
draw_in_thread (void *data)
{
  eglBindAPI (EGL_OPENGL_API);
  require (eglMakeCurrent (egl_display, egl_surface, egl_surface, egl_context), "eglMakeCurrent");
  draw ();
  return NULL;
}

/* The thread ends with the context still current. */
static void
hand_to_thread (void)
{
  pthread_t thread;

  release ();
  pthread_create (&thread, NULL, draw_in_thread, NULL);
  pthread_join (thread, NULL);
}

static void *
paint_in_thread (void *data)
{
  eglBindAPI (EGL_OPENGL_API);
  eglMakeCurrent (egl_display, egl_surface, egl_surface,
                  eglCreateContext (egl_display, egl_config, NULL, NULL));
  glColor3f (0, 1, 0);
  glRecti (0, -1, 1, 1);
  glFinish ();
  eglReleaseThread ();
  return NULL;
}

/* One thread clears, and another paints with a context of its own. */
static void
draw_with_two_threads (void)
{
  pthread_t thread;

  glClearColor (frame++ / 255.0f, 0, 0, 1);
  glClear (GL_COLOR_BUFFER_BIT);
  glFinish ();
  release ();
  pthread_create (&thread, NULL, paint_in_thread, NULL);
  pthread_join (thread, NULL);
  eglMakeCurrent (egl_display, egl_surface, egl_surface, egl_context);
}

static void
swap_first_window (void)
{
  glXSwapBuffers (x_display, first_window);
  printf ("still current %d\n", glXGetCurrentDrawable () == x_window);
}

/* The child runs the rest of the words, with an empty environment. */
static void
spawn_self (void)
{
  pid_t child;

  require (posix_spawn (&child, "/proc/self/exe", NULL, NULL, words - 1, (char *[]){ NULL }) == 0,
           "posix_spawn");
  waitpid (child, NULL, 0);
  _exit (0);
}

static void
vfork_and_exec (void)
{
  pid_t child = vfork (); /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */

  if (child == 0)
    _exit (execlp ("echo", "echo", "from", "vfork", NULL));
  waitpid (child, NULL, 0);
}

static void
skip_pictures (void)
{
  frame += 7;
}

static void
trap (void)
{
  raise (SIGTRAP);
}

static void
print_keys (void)
{
  XEvent event;

  XSelectInput (x_display, x_window, KeyPressMask);
  XSync (x_display, False);
  puts ("ready");
  for (;; usleep (2000))
    {
      if (XCheckMaskEvent (x_display, KeyPressMask, &event))
        puts (XKeysymToString (XLookupKeysym (&event.xkey, 0)));
      draw_and_swap ();
    }
}

static void
load_font (void)
{
  glXUseXFont (XLoadFont (x_display, "fixed"), 0, 300, 1000);
}

static void
write_text (void)
{
  unsigned char pixels[SIZE * SIZE][4];
  unsigned ink = 0;

  glClear (GL_COLOR_BUFFER_BIT);
  glRasterPos2f (-1, -0.5f);
  glListBase (1000);
  glCallLists (3, GL_UNSIGNED_BYTE, "gQj");
  glReadPixels (0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  for (int i = 0; i < SIZE * SIZE; i++)
    ink = ink * 31 + pixels[i][1];
  printf ("ink %u\n", ink);
}

static const struct
{
  const char *word;
  void (*run) (void);
} commands[] = {
  { "animate", animate },
  { "close-display", close_display },
  { "crash", crash },
  { "daemonize", daemonize },
  { "damage", swap_with_damage },
  { "destroy", destroy_context },
  { "destroy-window", destroy_window },
  { "device", open_egl_device },
  { "draw", draw },
  { "egl", open_egl },
  { "error", make_error },
  { "exec", exec_self },
  { "expect-pixels", expect_pixels },
  { "font", load_font },
  { "fork", fork_and_exit },
  { "frame", draw_and_swap },
  { "glx", open_glx },
  { "greet", greet },
  { "hang", wait_for_ever },
  { "ignore-term", ignore_term },
  { "keys", print_keys },
  { "never-swap", draw_without_swaps },
  { "pid", print_pid },
  { "pixels", print_pixels },
  { "quit", quit },
  { "release", release },
  { "signals", print_signals },
  { "skip", skip_pictures },
  { "spawn", spawn_self },
  { "swap", swap },
  { "swap-first", swap_first_window },
  { "terminate", terminate },
  { "text", write_text },
  { "thread-exit", hand_to_thread },
  { "threads", draw_beside_threads },
  { "touch", touch },
  { "trap", trap },
  { "two-threads", draw_with_two_threads },
  { "vfork", vfork_and_exec },
  { "wayland", open_wayland },
};

int
main (int argc, char **argv)
{
  setvbuf (stdout, NULL, _IONBF, 0);
  for (words = argv + 1; *words != NULL;)
    {
      const char *word = *words++;
      size_t i = 0;

      while (strcmp (commands[i].word, word) != 0)
        require (++i < sizeof commands / sizeof *commands, word);
      commands[i].run ();
    }
  return 0;
}
