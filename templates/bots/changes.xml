<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ language.code() }}">
  <id>{{ address }}</id>
  <title>{{ title }}</title>
  {% if let Some((latest, _)) = entries.first() %}<updated>{{ latest }}</updated>{% endif %}
  <author><name>{{ operator }}</name></author>
  <link rel="self" href="{{ address }}?language={{ language.code() }}"/>
  <link href="{{ bot_page }}"/>
  {% for (time, sentences) in entries %}
  <entry>
    <id>{{ address }}#{{ time }}</id>
    <title>{{ sentences[0] }}{% if sentences.len() > 1 %} …{% endif %}</title>
    <updated>{{ time }}</updated>
    <link href="{{ bot_page }}"/>
    <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><ul>{% for sentence in sentences %}<li>{{ sentence }}</li>{% endfor %}</ul></div></content>
  </entry>
  {% endfor %}
</feed>
