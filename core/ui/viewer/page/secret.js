// The printed URL is /SECRET/. The page moves the secret from the address bar into storage, so that
// bookmarks, copied links and screenshots lack it. Storage, unlike a cookie, belongs to this port alone.

const KEY = 'cascade-secret';

function takeSecret() {
  const given = /^\/([^/]+)\//.exec(location.pathname)?.[1];
  try {
    if (!given) return localStorage.getItem(KEY);
    localStorage.setItem(KEY, given);
    history.replaceState(null, '', `/${location.hash}`);
  } catch {
    // Storage is turned off, so the secret has to stay in the address.
  }
  return given;
}

const secret = takeSecret();

/** The start of every request's path. */
export const ROOT = secret ? `/${secret}/` : '/';
